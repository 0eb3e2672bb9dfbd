"""An answer as a reader writes it, and what it must pass. A refusal says how to mend it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import Field

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.lessons import Quotation, Taught
from rulewheel.domain.rules import AnyCheck, Example, Modality, Rationale, RuleContent, Statement
from rulewheel.domain.values import FilePath, Value, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.learning.reading.tasks import Evidence, Known, Task
from rulewheel.learning.validity import as_proposed
from rulewheel.publication.public_rule import public
from rulewheel.text.redaction import redact

_FORBIDS = re.compile(r"(?:Do not|Don't|Never|No|Avoid)\b")


class Cited(Value):
    item: int = Field(description="The number of a piece of the task's evidence.")
    quote: str = Field(pattern=r"\S", max_length=2500, description="Words from its `text`.")


class Sample(Value):
    wrong: str = Field(max_length=4000, description="Whole, short code that must be flagged.")
    right: str = Field(max_length=4000, description="The same done right, which must not be.")


class AnsweredLesson(Value):
    evidence: tuple[Cited, ...] = Field((), description="Needed, but for a task of edits.")
    statement: Statement | None = Field(None, description="Needed, unless it only repeats.")
    same_as: str | None = Field(None, description="The id of a known lesson that this one is.")
    lasting: bool = Field(True, description="False if it may be meant for that one time only.")
    rationale: Rationale = Field("", description="The person's reason, if they gave one.")
    scope: tuple[FilePath, ...] = Field((), description="Globs as in .gitignore. Empty is all.")
    check: AnyCheck | None = Field(None, description="Leave it out if only judgement can tell.")
    examples: tuple[Sample, ...] = Field((), max_length=5, description="For a code check.")


class Answer(Value):
    lessons: tuple[AnsweredLesson, ...] = Field(max_length=100)


def answer_in(data: Any) -> Answer:
    """A misspelt field is refused, since a check without it would stop other things."""
    with invalid_as(BadInputError, "it does not fit the schema: "):
        return Answer.model_validate(data, extra="forbid")


def lessons_taught(task: Task, answer: Answer) -> list[Taught]:
    """Of a task on words. Raises BadInputError, which names every lesson at fault."""
    taught, faults = [], list[str]()
    for number, lesson in enumerate(answer.lessons, 1):
        with _noting(faults, number):
            taught.append(_taught(task, lesson))
    if faults:
        raise BadInputError(" ".join(faults))
    # A directive that cannot be checked reaches the agent from its own file already.
    return [one for one in taught if task.kind == "remarks" or one.content.check.runs]


def is_quoted_from(text: str, quote: str) -> bool:
    """Whatever its case, spacing and marks."""
    folded = (unicodedata.normalize("NFKD", each).casefold() for each in (text, quote))
    whole, part = ("".join(re.findall(r"[^\W_]", each)) for each in folded)
    return part in whole if part else quote.strip() in text


def one_line(statement: str) -> str:
    return " ".join(redact(statement).split())


@contextmanager
def _noting(faults: list[str], number: int) -> Iterator[None]:
    try:
        with invalid_as(BadInputError):
            yield
    except BadInputError as error:
        faults.append(f"Lesson {number}: {str(error).removesuffix('.')}.")


def _taught(task: Task, lesson: AnsweredLesson) -> Taught:
    if not lesson.evidence:
        raise BadInputError("give its `evidence`: each item's number, and a quote from its text")
    cited = [_cited(task.evidence or (), each) for each in lesson.evidence]
    known = next((one for one in task.known or () if one.id == lesson.same_as), None)
    if lesson.same_as and not known:
        raise BadInputError("`same_as` is not the id of anything under the task's `known`")
    content = _content(lesson, known, cited[0].applies_to or ())
    return Taught(
        evidence=tuple(
            Quotation(correction_id=each.correction_id, quote=given.quote)
            for each, given in zip(cited, lesson.evidence, strict=True)
        ),
        content=content,
        lasting=lesson.lasting or task.kind == "directives",
        same_as=known.full_id if known else None,
        revises=known is not None and content != known.content,
    )


def _cited(evidence: Sequence[Evidence], cited: Cited) -> Evidence:
    if not 1 <= cited.item <= len(evidence):
        raise BadInputError(f"the task has no item {cited.item}")
    if not is_quoted_from((found := evidence[cited.item - 1]).text, cited.quote):
        raise BadInputError(f"the quote is not in the text of item {cited.item}. Copy it exactly")
    return found


def _content(lesson: AnsweredLesson, known: Known | None, scope: tuple[str, ...]) -> RuleContent:
    """What is left out stays as the known lesson has it."""
    if known and not (lesson.statement or lesson.check or lesson.scope):
        return known.content
    if not (statement := lesson.statement or (known and known.statement)):
        raise BadInputError("give its `statement`")
    base = known.content if known else RuleContent(statement=statement, check=Guidance())
    changes: dict[str, object] = {"statement": one_line(statement)}
    changes["scope"] = lesson.scope or base.scope or scope * (known is None)
    if changes["scope"] == ("**",):
        changes["scope"] = ()
    changes["rationale"] = redact(lesson.rationale) or base.rationale
    if lesson.check and lesson.check.runs:
        if lesson.check.reads_files and not (lesson.check.swap or lesson.examples):
            raise BadInputError("a code check needs `examples`: code that is wrong, and right")
        examples = tuple(Example(wrong=e.wrong, right=e.right) for e in lesson.examples)
        changes |= {"check": lesson.check, "examples": examples * lesson.check.reads_files}
    content = base.model_copy(update=changes)
    firm = Modality.MUST if content.check.runs else base.modality
    modality = Modality.MUST_NOT if _FORBIDS.match(statement) else firm
    return public(as_proposed(content.model_copy(update={"modality": modality})))
