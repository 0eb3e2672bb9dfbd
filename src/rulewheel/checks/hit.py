"""A place that a check matched, and what would mend it."""

from collections.abc import Callable
from typing import NamedTuple

from ast_grep_py import SgNode


class Fix(NamedTuple):
    start: int
    end: int
    text: str
    imports: tuple[str, ...] = ()


class Hit(NamedTuple):
    """`make_fix` is there if the check offers a fix. It gives None where that is unsafe."""

    start: int
    end: int
    node: SgNode | None = None
    make_fix: Callable[[], Fix | None] | None = None

    def fix(self) -> Fix | None:
        return self.make_fix() if self.make_fix else None
