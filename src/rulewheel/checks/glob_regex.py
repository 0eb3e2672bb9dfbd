"""A glob's regular expression, kept from backtracking.

Translated plainly, `*a*a*a*a*b` takes time that grows with a power of the name's length.
"""

import re

_STAR = r"\[\^/\]\*"
_CLASS = r"\[\^?+\]?+(?:\\.|[^\]\\]|(?!))*+\]"
# Classes and escapes are matched too, so that nothing within one is taken for a star.
_BETWEEN_STARS = re.compile(
    rf"{_STAR}((?:{_CLASS}(?![*+])|\\[^/]|[^\\\[/()|$]|(?!))*+)(?={_STAR})|{_CLASS}|\\.", re.DOTALL
)


def without_backtracking(regex: str) -> str:
    """What lies between two stars of a name may as well match at its first chance."""
    return _BETWEEN_STARS.sub(
        lambda found: found[0] if found[1] is None else f"(?>[^/]*?{found[1]})", regex
    )
