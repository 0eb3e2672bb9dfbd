"""The verdicts topic: what rules found, what became of it, and how the agents fare.

These spread over all partitions, so their effects must commute.
"""

from collections.abc import Callable, Iterable, Mapping
from operator import not_
from typing import Literal

from pydantic import Field

from rulewheel.domain.judgements import Audience
from rulewheel.domain.rules import Rationale
from rulewheel.domain.values import FilePath, Name, Value
from rulewheel.events.envelope import Payload, Topic
from rulewheel.limits import MAX_SNIPPET_CHARS


class Flagged(Value):
    """A finding. With its snippet, later code can judge it, and a false one can narrow the rule."""

    id: Name = Field(description="The same wherever the line moves.")
    path: FilePath
    line: int = Field(ge=1, lt=2**31)
    shadow: bool
    blocking: bool | None = Field(
        None,
        exclude_if=lambda blocking: blocking is None,
        description="It stopped the action or failed the gate. Left out, it is `not shadow`.",
    )
    suppressed: bool = False
    suppressed_by_agent: bool = Field(False, description="Then the suppression judges nothing.")
    uncommitted: bool = Field(False, description="So to commit it is to accept it.")
    snippet: str | None = Field(
        None, max_length=2 * MAX_SNIPPET_CHARS, description="The code around it, or the command."
    )
    snippet_line: int = Field(1, ge=1, lt=2**31, description="Its line within the snippet.")

    @property
    def blocked(self) -> bool:
        return not self.shadow if self.blocking is None else self.blocking


class Verdict(Value):
    """One rule's result on one change. No findings is a pass."""

    evaluation_id: Name
    rule_id: Name
    repo: Name | None = None
    findings: tuple[Flagged, ...] = ()
    shown_to: Audience = Audience.NOBODY
    conversation: Name | None = Field(None, description="The agent's, if it was in one.")
    agent: Name | None = Field(None, exclude_if=not_, description="Who acted, such as claude.")
    model: Name | None = Field(None, exclude_if=not_, description="The one that the agent ran on.")
    team: Name | None = Field(None, exclude_if=not_, description="The one that it worked for.")


class Observation(Value):
    """What became of a finding. Obedience judges nothing, and a challenge asks a person to."""

    rule_id: Name
    finding_id: Name
    basis: Literal["fixed", "kept", "undone", "accepted", "overridden", "challenged", "obeyed"]
    reason: Rationale | None = None
    by_person: bool = Field(
        False, description="A person made or kept the change. Only then does it earn trust."
    )


class Report(Payload):
    TOPIC = Topic.VERDICTS


class VerdictsRecorded(Report):
    TYPE = "rulewheel.verdicts.recorded"

    verdicts: tuple[Verdict, ...]


class FindingsObserved(Report):
    TYPE = "rulewheel.findings.observed"

    observations: tuple[Observation, ...]


class RulesDelivered(Report):
    """A rule counts as delivered once to a conversation."""

    TYPE = "rulewheel.rules.delivered"

    conversation: Name
    rule_ids: tuple[Name, ...]
    agent: Name | None = None


class ChangeEvaluated(Report):
    """What an evaluation saw. Whatever a merge holds beyond it, a person corrected."""

    TYPE = "rulewheel.change.evaluated"

    evaluation_id: Name
    repo: Name | None = None
    commit: Name | None = Field(None, description="The one that was checked out.")
    base: Name | None = Field(None, description="The commit that the diff applies to.")
    pr_number: int | None = Field(None, ge=1, lt=2**31)
    diff: str | None = Field(None, description="Unified. Left out when it is too large.")
    agent: Name | None = None


class Activity(Report):
    """What the meta-loop reads."""

    agent: Name | None = None
    conversation: Name | None = None


class TaskFinished(Activity):
    TYPE = "rulewheel.task.finished"

    outcome: Literal["succeeded", "failed"]
    task: Name | None = None


class ToolFailed(Activity):
    TYPE = "rulewheel.tool.failed"

    tool: Name
    call: Name | None = Field(None, description="Equal for retries, such as the command's words.")


class SpendRecorded(Activity):
    TYPE = "rulewheel.spend.recorded"

    amount: float = Field(ge=0, le=1e12, description="In whichever unit the project budgets in.")
    budget: float | None = Field(None, gt=0, le=1e12, description="What it was expected to cost.")


def rules_named_in(report: Report) -> Iterable[str]:
    if isinstance(report, RulesDelivered):
        return report.rule_ids
    return (one.rule_id for items in _items_in(report).values() for one in items)


def with_rules_renamed(report: Report, ids: Mapping[str, str]) -> Report:
    if isinstance(report, RulesDelivered):
        return report.model_copy(update={"rule_ids": tuple(ids.get(i, i) for i in report.rule_ids)})
    renamed = {
        field: tuple(i.model_copy(update={"rule_id": ids.get(i.rule_id, i.rule_id)}) for i in items)
        for field, items in _items_in(report).items()
    }
    return report.model_copy(update=renamed)


def only_of_rules(report: Report, wanted: Callable[[str], bool]) -> Report:
    if isinstance(report, RulesDelivered):
        return report.model_copy(update={"rule_ids": tuple(filter(wanted, report.rule_ids))})
    parts = _items_in(report).items()
    kept = {field: tuple(one for one in items if wanted(one.rule_id)) for field, items in parts}
    return report.model_copy(update=kept)


def _items_in(report: Report) -> dict[str, tuple[Verdict | Observation, ...]]:
    if isinstance(report, VerdictsRecorded):
        return {"verdicts": report.verdicts}
    return {"observations": report.observations} if isinstance(report, FindingsObserved) else {}
