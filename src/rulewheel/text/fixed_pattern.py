"""The program's own patterns. A hook stores them compiled, so none may hold a user's text."""

import re
from functools import cache

compiler = re.compile


@cache
def fixed(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return compiler(pattern, flags)
