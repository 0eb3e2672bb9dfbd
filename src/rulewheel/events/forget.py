"""Forgetting: the commands, what they decide, and what stands in for an event that is gone."""

from collections.abc import Iterator, Sequence
from operator import not_
from typing import Literal

from pydantic import Field

from rulewheel.batches import batches
from rulewheel.domain.values import Name, Value
from rulewheel.events.envelope import Payload, Topic
from rulewheel.events.inputs import Command

# The source of an event that forgetting has rewritten. It takes the place of the one with its id.
REWRITTEN = "rulewheel/forget"
MOST_FORGOTTEN_AT_ONCE = 1000


class Forget(Command):
    """It takes no reason: that would be one more place for the words to stay."""


class ForgetCorrections(Forget):
    """One that has yet to arrive is refused when it does."""

    TYPE = "rulewheel.corrections.forget"

    correction_ids: tuple[Name, ...] = Field(min_length=1, max_length=MOST_FORGOTTEN_AT_ONCE)
    spare: bool = Field(
        False,
        exclude_if=not_,
        description="Only those that taught nothing or wait for a reader go. Rules, findings and "
        "what a person has edited or decided stay as they are.",
    )


def forgetting_spare(ids: Sequence[str]) -> Iterator[ForgetCorrections]:
    """Nobody asked for it, and nobody sees a preview."""
    for some in batches(ids, MOST_FORGOTTEN_AT_ONCE):
        yield ForgetCorrections(actor="rulewheel", correction_ids=tuple(some), spare=True)


class ForgetProject(Forget):
    TYPE = "rulewheel.project.forget"


class ForgetText(Forget):
    """Only the record that it was done. The text is in no event, so no worker could do it."""

    TYPE = "rulewheel.text.forget"


class Tombstone(Payload):
    """It keeps an event's id in the journal, whose unique index then refuses the event for good."""


class CorrectionTombstone(Tombstone):
    TYPE = "rulewheel.correction.tombstone"
    TOPIC = Topic.CORRECTIONS


class CommandTombstone(Tombstone):
    TYPE = "rulewheel.command.tombstone"
    TOPIC = Topic.APPROVALS


class ReportTombstone(Tombstone):
    TYPE = "rulewheel.report.tombstone"
    TOPIC = Topic.VERDICTS


class LetterTombstone(Tombstone):
    TYPE = "rulewheel.dead-letter.tombstone"
    TOPIC = Topic.DEAD_LETTERS


TOMBSTONES: dict[Topic, type[Tombstone]] = {
    kind.TOPIC: kind
    for kind in (CorrectionTombstone, CommandTombstone, ReportTombstone, LetterTombstone)
}


class Forgotten(Value):
    """The events before this step have been rewritten. It brings the state into line with them."""

    kind: Literal["content.forgotten"] = "content.forgotten"
    actor: Name
    whole_project: bool = False
    of_text: bool = Field(False, description="Then each of the rules has lost some words.")
    correction_ids: tuple[Name, ...] = ()
    proposal_ids: tuple[Name, ...] = Field((), description="Those that may have quoted them.")
    rule_ids: tuple[Name, ...] = Field((), description="Likewise.")
    withdrawn_ids: tuple[Name, ...] = Field(
        (), description="Pending proposals that rested on them."
    )
    retired_ids: tuple[Name, ...] = Field((), description="Rules that have no words left.")


class StepErased(Value):
    """What a step of a forgotten project dealt with, so that search and the graph drop it."""

    kind: Literal["step.erased"] = "step.erased"
    correction_ids: tuple[Name, ...] = ()
    proposal_ids: tuple[Name, ...] = ()
    rule_ids: tuple[Name, ...] = ()
