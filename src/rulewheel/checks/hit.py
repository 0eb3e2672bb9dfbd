"""A place that a check matched, and what would mend it."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ast_grep_py import SgNode


@dataclass(frozen=True)
class Fix:
    start: int
    end: int
    text: str
    imports: tuple[str, ...] = ()


@dataclass(frozen=True)
class Hit:
    """`make_fix` is there if the check offers a fix. It gives None where that is unsafe."""

    start: int
    end: int
    node: SgNode | None = field(default=None, compare=False)
    make_fix: Callable[[], Fix | None] | None = field(default=None, compare=False)

    def fix(self) -> Fix | None:
        return self.make_fix() if self.make_fix else None
