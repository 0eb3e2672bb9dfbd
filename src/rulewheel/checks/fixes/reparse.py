"""Reading code again after a fix, to see whether it still stands."""

import ast
import warnings
from functools import lru_cache
from itertools import pairwise

from ast_grep_py import SgNode

from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.source import Source, span

_SMALL_FILE = 8000


def is_broken(fixed: Source, original: Source) -> bool:
    """Python's grammar for editors lets much pass, such as an empty block. Its own does not."""
    if fixed.syntax_errors > original.syntax_errors:
        return True
    return fixed.language == "python" and _is_python(original.text) and not _is_python(fixed.text)


@lru_cache(maxsize=4)
def _is_python(text: str) -> bool:
    text = text.removeprefix("\ufeff")
    try:
        with warnings.catch_warnings(action="ignore"):  # of the user's code, and none of ours
            ast.parse(f"if 1:\n{text}" if text.startswith((" ", "\t")) else text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def surroundings(node: SgNode, source: Source) -> tuple[Source, int]:
    """The code to try a fix in, and where it starts: in a large file, its statement alone."""
    lineage = [node, *node.ancestors()] if len(source.text) > _SMALL_FILE else []
    for outer, parent in pairwise(lineage):
        if is_block(parent.kind()):
            start, end = span(outer)
            margin = source.margin(start)
            alone = Source(margin + source.text[start:end], source.language)
            if not alone.syntax_errors:
                return alone, start - len(margin)
    return source, 0


def is_whole(source: Source, start: int, end: int) -> bool:
    """Whether one node spans just this range."""
    node: SgNode | None = source.root
    while node is not None:
        left, right = span(node)
        if left == start and source.text[end:right] in {"", ";"} and right >= end:
            return True
        node = next((n for n in node.children() if span(n)[0] <= start < span(n)[1]), None)
    return False
