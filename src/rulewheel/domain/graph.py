"""What the graph is asked, and its answers. Scripts rely on these fields: add, never rename."""

from typing import Protocol

from pydantic import Field

from rulewheel.domain.links import Link
from rulewheel.domain.proposals import AnalysisType
from rulewheel.domain.rules import Maturity, Severity
from rulewheel.domain.values import Moment, Value

# The bounds of a lineage.
FURTHEST = 10
MOST_RULES = 50
MOST_CORRECTIONS = 200


class RuleNode(Value):
    id: str
    statement: str
    maturity_level: Maturity
    severity: Severity
    retired: bool = Field(False, description="Then its maturity is the last that it had.")

    @property
    def status(self) -> str:
        return "retired" if self.retired else self.maturity_level.value


class Relative(RuleNode):
    distance: int = Field(description="In links, of any relation and in either direction.")


class ProposalNode(Value):
    """An approved one, which made or changed the rule."""

    id: str
    rule_id: str
    statement: str
    analysis_type: AnalysisType
    approved_by: str | None


class CorrectionNode(Value):
    id: str
    proposal_ids: tuple[str, ...] = Field(description="Those of the lineage that rest on it.")
    occurred_at: Moment
    repo: str | None
    path: str | None
    author: str | None


class Lineage(Value):
    rule_id: str
    rules: tuple[Relative, ...] = Field(description="The nearest first, from the rule itself.")
    links: tuple[Link, ...]
    proposals: tuple[ProposalNode, ...]
    corrections: tuple[CorrectionNode, ...] = Field(description="The newest first.")
    truncated: bool = Field(description="Further rules or older corrections were left out.")


class Conflict(Value):
    rule: RuleNode
    other: RuleNode
    actor: str | None = Field(description="Who entered it. None if it was detected.")
    reason: str | None


class Conflicts(Value):
    items: tuple[Conflict, ...]
    total: int


class Hotspot(Value):
    repo: str | None
    folder: str = Field(description="`.` is the repository's root.")
    corrections: int
    rules: tuple[RuleNode, ...] = Field(description="Those that came of these corrections.")


class Hotspots(Value):
    items: tuple[Hotspot, ...]
    total: int = Field(description="Of folders, before the limit.")


class LessonRule(Value):
    project: str
    rule_id: str
    statement: str


class SharedLesson(Value):
    """Rules of several projects that teach the same."""

    id: str
    projects: tuple[str, ...]
    rules: tuple[LessonRule, ...]


class Graph(Protocol):
    """Ties are in order of id or name. OutageError means that the store cannot be used."""

    def lineage(self, project: str, rule_id: str) -> Lineage:
        """Takes a whole id. Raises RulewheelError if there is no such rule."""

    def conflicts(self, project: str) -> Conflicts:
        """Each pair of rules in force, once."""

    def hotspots(self, project: str, limit: int) -> Hotspots:
        """The most corrected folder first."""
