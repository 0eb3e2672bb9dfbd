"""A lesson as a reader taught it, once Rulewheel has verified it."""

from pydantic import Field

from rulewheel.domain.corrections import Spoken
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Name, Value


class Quotation(Value):
    correction_id: Name
    quote: Spoken


class Taught(Value):
    evidence: tuple[Quotation, ...] = Field(min_length=1)
    content: RuleContent
    lasting: bool = Field(True, description="Otherwise it is proposed only once it recurs.")
    same_as: Name | None = Field(None, description="A rule, or an earlier lesson's cluster.")
    revises: bool = Field(False, description="`content` is to replace what that one says.")
