"""Whether compiled globs hold a path. The hook keeps the globs, and loads only this."""

import re
from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # A glob's literal parts, its regular expression, and whether it includes.
    Glob = tuple[tuple[str, ...], str, bool]

_compiled = lru_cache(maxsize=16_384)(re.compile)


def covers(globs: "Sequence[Glob]", path: str, extension: str = "") -> bool:
    """The last glob stands, but naming a folder does not bring back a file excluded by name.

    A script counts as having its language's `extension` too, unless it is excluded.
    """
    covered, rank, is_excluded = not globs, 0, False
    for literals, pattern, includes in globs:
        if all(map(path.__contains__, literals)) and (found := _compiled(pattern).search(path)):
            is_excluded |= not includes
            by_folder = any(found.groupdict().values())
            if not (by_folder and includes) or rank < 2:
                covered, rank = includes, 1 if by_folder else 2
    return covered or (bool(extension) and not is_excluded and covers(globs, path + extension))
