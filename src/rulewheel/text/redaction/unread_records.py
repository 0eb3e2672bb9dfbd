"""Hiding the values in a record that could not be read.

Only a whole correction shows which of its values are secrets, so here none of them is kept.
"""

import re

from rulewheel.text.redaction.positions import SECRET_FILE
from rulewheel.text.redaction.values import REDACTED

# Between any two quotes, since a damaged record may lack the one that opens. But not after "don't".
_SINGLE_OR_BARE = (
    r"""(?<=')(?![st] )[^'\n]{3,}+(?=')|(?<=`)[^`\n]{3,}+(?=`)"""
    r"""|(?:(?<==)|(?<==[ ])|(?<=[^"]:[ ]))[^\s"'`()\[\],;\\]{4,}+(?![(\[])"""
)
_IN_JSON = re.compile(rf"""(?<=\\")(?:[^"\\]|\\[^"]|(?!)){{3,}}+(?=\\")|{_SINGLE_OR_BARE}""")
_ELSEWHERE = re.compile(rf"""(?<=")[^"\n]{{3,}}+(?=")|{_SINGLE_OR_BARE}""")
_SPELLED_OUT = {"\\u0022": '\\"', "\\u0027": "'", "\\u0060": "`", "\\u003d": "="}


def without_any_value(record: str) -> str:
    """JSON keeps its own names and strings, but not the literals of the code in them."""
    if re.search(rf"(?<!process){SECRET_FILE}(?![\w.\[(])", record):
        return f"({len(record):,} characters that name a file for secrets)"
    if not record.lstrip().startswith(("{", "[")):
        return _ELSEWHERE.sub(REDACTED, record)
    for escape, sign in _SPELLED_OUT.items():
        record = record.replace(escape, sign)
    return _IN_JSON.sub(REDACTED, record)
