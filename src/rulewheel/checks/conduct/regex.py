"""Users' regular expressions, run by RE2, whose time grows only with the text."""

from __future__ import annotations

import re
from functools import lru_cache

from rulewheel.errors import BadInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What Python and JavaScript spell otherwise.
_FOREIGN = r"\\u([0-9a-fA-F]{4})|\\(.)"


@lru_cache(maxsize=1024)
def compiled_regex(regex: str) -> Any:
    """`^` and `$` match at each line."""
    import re2  # slow to import, for a hook

    options = re2.Options()
    options.log_errors = False
    own = re.sub(_FOREIGN, _respelled, regex) if "\\u" in regex or "\\Z" in regex else regex
    try:
        return re2.compile(f"(?m){own}".encode(errors="replace"), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "")
        hint = ". There is no look-around: use `not`, or a second rule" * ("perl" in cause)
        raise BadInputError(f"`{regex}` is no RE2 expression: {cause}{hint}") from error


def is_found(regex: str, text: str) -> bool:
    return compiled_regex(regex).search(text.encode(errors="replace")) is not None


def surplus_line(regex: str, text: str, other: str) -> int:
    """The line of the first match that `other` does not account for, or 0."""
    pattern, data = compiled_regex(regex), text.encode(errors="replace")
    known: dict[bytes, int] = {}
    for found in pattern.finditer(other.encode(errors="replace")):
        known[found[0]] = known.get(found[0], 0) + 1
    kept, line, at, first = set(other.encode(errors="replace").split(b"\n")), 1, 0, 0
    lines = data.split(b"\n")
    for found in pattern.finditer(data):
        line, at = line + data.count(b"\n", at, found.start()), found.start()
        # Of equal matches, the new one is on a line that was not there.
        first = first or line * (lines[line - 1] not in kept)
        if not known.get(found[0]):
            return first or line
        known[found[0]] -= 1
    return 0


def _respelled(escape: re.Match[str]) -> str:
    return rf"\x{{{escape[1]}}}" if escape[1] else r"\z" if escape[2] == "Z" else escape[0]
