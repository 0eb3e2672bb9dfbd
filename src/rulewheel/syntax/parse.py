"""From text to ast-grep's tree."""

from functools import lru_cache

from ast_grep_py import SgNode, SgRoot

_WORTH_KEEPING = 1000


def parse(text: str, language: str) -> SgNode:
    """The last two files are kept, since the hook looks twice at both sides of an edit."""
    return (_kept if len(text) >= _WORTH_KEEPING else _root)(text, language)


def _root(text: str, language: str) -> SgNode:
    return SgRoot(text, language).root()


_kept = lru_cache(maxsize=2)(_root)
