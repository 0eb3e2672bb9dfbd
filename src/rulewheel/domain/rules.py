"""A rule: what it says, where it applies, and how it is checked."""

from enum import StrEnum
from functools import reduce
from operator import not_, or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from rulewheel.checks.kinds.protocol import Check
from rulewheel.checks.kinds.table import KINDS, class_of
from rulewheel.domain.values import FilePath, Moment, Name, Value
from rulewheel.ids import content_id
from rulewheel.syntax.languages import language_of

# Who approved a rule that is known only from its file.
TAKEN_FROM = "the repository"
Statement = Annotated[str, Field(pattern=r"\S", max_length=1000)]
Rationale = Annotated[str, Field(max_length=4000)]
if TYPE_CHECKING:
    AnyCheck = Check
else:
    AnyCheck = Annotated[reduce(or_, map(class_of, KINDS)), Field(discriminator="kind")]


class Modality(StrEnum):
    MUST = "MUST"
    MUST_NOT = "MUST_NOT"
    SHOULD = "SHOULD"
    MAY = "MAY"
    INFO = "INFO"


class Severity(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"
    CRITICAL = "CRITICAL"


class Maturity(StrEnum):
    EXPERIMENTAL = "experimental"
    STABLE = "stable"
    PROVEN = "proven"

    @property
    def rank(self) -> int:
        return list(Maturity).index(self)

    @property
    def above(self) -> "Maturity | None":
        return next((level for level in Maturity if level.rank > self.rank), None)

    @property
    def below(self) -> "Maturity | None":
        return next((level for level in reversed(Maturity) if level.rank < self.rank), None)


class Example(Value):
    """A mistake and its correction."""

    path: FilePath | None = None
    wrong: str
    right: str


class WrittenLine(Value):
    """A directive that a rule came from. `id` is its correction's."""

    id: Name
    path: FilePath
    line: int

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class RuleContent(Value):
    """All that a person approves."""

    statement: Statement
    modality: Modality = Modality.SHOULD
    severity: Severity = Severity.MEDIUM
    scope: tuple[FilePath, ...] = ()
    rationale: Rationale = ""
    examples: tuple[Example, ...] = ()
    check: AnyCheck
    # Left out when empty, so that what was stored without it keeps its digest.
    written_in: tuple[WrittenLine, ...] = Field((), exclude_if=not_)

    @property
    def language(self) -> str | None:
        """That of its patterns, or else of its examples."""
        named = [rule.language for rule in self.check.syntax_rules]
        return next(filter(None, named or (language_of(e.path or "") for e in self.examples)), None)


class Rule(Value):
    id: Name
    content: RuleContent
    maturity: Maturity = Maturity.EXPERIMENTAL
    revision: int = 1
    proposal_id: Name = Field(description="The proposal that created the rule.")
    approved_by: Name
    approved_at: Moment
    revised_at: Moment
    trial_since: Moment = Field(description="Only judgements from then on count for maturity.")
    matured_at: Moment | None = Field(None, description="When its maturity last changed.")
    retired_at: Moment | None = None
    # With the revision, these tell which of two machines knows the rule better.
    moves: int = Field(0, description="How often its maturity was changed.")
    restores: int = Field(0, description="How often it was brought back from retirement.")
    paused_until: Moment | None = Field(None, exclude_if=not_, description="For everyone.")
    mirrored: bool = Field(False, exclude_if=not_, description="It is as a committed file says.")
    inherited: bool = Field(
        False, exclude_if=not_, description="Its check came by git: nobody approved that here."
    )
    file_gone: bool = Field(
        False, exclude_if=not_, description="It is retired only in that this branch lacks its file."
    )

    @property
    def digest(self) -> str:
        """Stands for what a person sees of it. A command that carries an older one is refused."""
        until = self.paused_until and self.paused_until.timestamp()
        return content_id(self.id, self.content.model_dump(mode="json"), self.status, until)

    @property
    def status(self) -> str:
        return "retired" if self.retired_at else self.maturity.value

    @property
    def shadow(self) -> bool:
        """A rule in shadow informs and never blocks."""
        return self.maturity is Maturity.EXPERIMENTAL

    @property
    def can_be_enforced(self) -> bool:
        """It has a check, and waits in shadow."""
        return self.shadow and self.content.check.runs and not self.retired_at

    @property
    def blocks(self) -> bool:
        return (
            self.content.check.runs
            and not self.shadow
            and self.content.severity is not Severity.LOW
        )

    @property
    def force(self) -> str:
        """Its maturity, and what follows from it."""
        if self.retired_at or not self.content.check.runs:
            return self.status
        if self.shadow:
            return "experimental: it informs and never blocks"
        does = "blocks" if self.blocks else "only warns, since its severity is LOW"
        return f"{self.maturity}: it {does}"
