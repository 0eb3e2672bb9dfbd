"""Guidance: a rule that is only told to agents, and tracked by whether its mistake recurs."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from rulewheel.checks.kinds.protocol import Check


@dataclass(frozen=True)
class Guidance(Check):
    """Prose only. `reason` says why there is nothing to run."""

    runs: ClassVar[bool] = False
    reads_files: ClassVar[bool] = False
    enforcement: ClassVar[str] = "Agents are told it, and later corrections show whether it recurs."

    reason: str = ""
    kind: Literal["guidance"] = "guidance"

    def hits(self, source: object, search: object) -> tuple[()]:
        return ()

    def explanation(self) -> str:
        return "Guidance only, with no check" + (f": {self.reason}." if self.reason else ".")
