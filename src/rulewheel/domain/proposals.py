"""A proposal: a draft change to the rules, with its evidence."""

from enum import StrEnum
from typing import Any, Self

from pydantic import Field

from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.values import Moment, Name, Value
from rulewheel.ids import content_id


class AnalysisType(StrEnum):
    """What a correction asks for, and so what approving its proposal does."""

    NEW_RULE = "new_rule"
    IMPROVE_EXISTING = "improve_existing"
    ADJUST_SCOPE = "adjust_scope"
    RETIRE_RULE = "retire_rule"


class Origin(StrEnum):
    """Where a proposal came from."""

    CORRECTIONS = "corrections"
    PERSON = "person"
    JUDGEMENTS = "judgements"
    META_LOOP = "meta_loop"
    GONE_LINE = "gone_line"


class Status(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    DISMISSED = "dismissed"


class Backtest(Value):
    """How a check did on the evidence, and on the files as people's corrections left them."""

    originals: int
    caught: int
    corrected_flagged: int
    fixed: int = Field(description="Originals that the fix turns into their corrections.")
    accepted_files: int
    accepted_files_hit: int
    accepted_hits: int
    false_findings: int = Field(0, description="For a narrowing. Its originals are the true ones.")
    false_findings_flagged: int = 0

    def summary(self) -> str:
        if self.false_findings:
            return (
                f"keeps {self.caught} of {self.originals} true findings, "
                f"and {self.false_findings_flagged} of {self.false_findings} false ones"
            )
        return (
            f"catches {self.caught} of {self.originals} originals, "
            f"{self.corrected_flagged} of {self.originals} corrected"
        ) + f", {self._in_accepted()}" * bool(self.accepted_files)

    def _in_accepted(self) -> str:
        hits, files = self.accepted_hits, self.accepted_files
        return f"{hits} hit{'s' * (hits != 1)} in {files} corrected file{'s' * (files != 1)}"


class Draft(Value):
    analysis_type: AnalysisType = AnalysisType.NEW_RULE
    rule_id: Name | None = Field(None, description="The rule that it rewords or widens.")
    rule_revision: int | None = Field(None, description="The revision that it was drafted on.")
    content: RuleContent
    backtest: Backtest | None = None
    confidence: float = Field(description="That the evidence is all one lesson.")
    worded_by: Name | None = Field(None, description="The model, if one worded it.")

    @classmethod
    def on(cls, rule: Rule, kind: AnalysisType, **fields: Any) -> Self:
        """A change to this revision of the rule."""
        return cls(analysis_type=kind, rule_id=rule.id, rule_revision=rule.revision, **fields)


class Proposal(Value):
    id: Name
    cluster_id: Name | None = Field(description="None unless it came from corrections.")
    origin: Origin = Origin.CORRECTIONS
    draft: Draft
    evidence_count: int = 0
    status: Status = Status.PENDING
    created_at: Moment
    edited_fields: tuple[str, ...] = Field((), description="A person's; later drafts keep them.")
    rule_id: Name | None = Field(None, description="The rule that approval made or changed.")
    decided_by: Name | None = None
    reason: str | None = None

    @property
    def digest(self) -> str:
        """Stands for what the preview shows. An approval must carry it."""
        return content_id(self.id, self.draft.model_dump(mode="json"), self.evidence_count)
