"""A reader's answers. They are recorded, so that no replay needs the reader."""

from pydantic import Field

from rulewheel.domain.lessons import Taught
from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Name
from rulewheel.events.inputs import Command


class ReaderCommand(Command):
    reader: Name


class AnswerOnWords(ReaderCommand):
    """What some remarks or directives teach. The rest of those that were `read` teach nothing."""

    TYPE = "rulewheel.words.answer"

    read: tuple[Name, ...] = Field(min_length=1, max_length=100)
    lessons: tuple[Taught, ...] = Field((), max_length=200)


class AnswerOnProposal(ReaderCommand):
    """A wording for a proposal that came from edits. With no content, its draft stands."""

    TYPE = "rulewheel.proposal.answer"

    proposal_id: Name
    digest: Name = Field(description="Of the proposal that the reader was given.")
    content: RuleContent | None = None
    backtest: Backtest | None = None
