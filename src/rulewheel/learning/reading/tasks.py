"""A task: all that a reader needs to answer, and nothing that it could act on."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from pydantic import Field

from rulewheel.domain.corrections import Correction, Directive, Remark
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.values import Value
from rulewheel.ids import content_id

# Directives are short, and every task pays for the instructions and the schema again.
_MOST_REMARKS, _MOST_DIRECTIVES, _MOST_CHARS = 25, 100, 16_000
_LONGEST_TEXT, _LONGEST_CONTEXT = 2500, 500
_MOST_KNOWN = 40


class Evidence(Value):
    """One remark or directive. `item` is its number in the task."""

    item: int
    text: str
    correction_id: str = Field(exclude=True)
    date: str | None = None
    agent_had_just: str | None = None
    agents_last_command: str | None = None
    file: str | None = None
    under: str | None = None
    applies_to: tuple[str, ...] | None = None

    @classmethod
    def of(cls, correction_id: str, correction: Correction, date: str) -> "Evidence":
        content = correction.content
        assert isinstance(content, Remark | Directive)
        own = cls(item=0, text=content.text[:_LONGEST_TEXT], correction_id=correction_id)
        around: dict[str, object]
        if isinstance(content, Directive):
            around = {"file": content.path, "under": content.under, "applies_to": content.scope}
        else:
            around = {
                "date": date,
                "agent_had_just": (correction.reacted_to or "")[:_LONGEST_CONTEXT],
                "agents_last_command": (correction.last_command or "")[:_LONGEST_CONTEXT],
            }
        return own.model_copy(update={name: value or None for name, value in around.items()})


class Known(Value):
    """A rule, or a lesson that is not a rule yet."""

    id: str
    status: Literal["rule", "proposed", "noted", "dismissed"]
    statement: str
    check: str
    scope: tuple[str, ...] | None
    full_id: str = Field(exclude=True)
    content: RuleContent = Field(exclude=True)

    @classmethod
    def of(cls, id_: str, status: Any, content: RuleContent) -> "Known":
        check = (content.check.explanation() or "A code check.") if content.check.runs else "None."
        return cls(
            id=id_[:8],
            status=status,
            statement=content.statement,
            check=check[:400],
            scope=content.scope or None,
            full_id=id_,
            content=content,
        )


class Task(Value):
    id: str
    kind: Literal["remarks", "directives", "edits"]
    evidence: tuple[Evidence, ...] | None = None
    draft: dict[str, Any] | None = None
    edits: tuple[dict[str, Any], ...] | None = None
    known: tuple[Known, ...] | None = None
    repository: dict[str, Any] | None = None
    proposal_id: str | None = Field(None, exclude=True)

    def as_sent(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


def batches_of(evidence: Sequence[Evidence]) -> Iterator[list[Evidence]]:
    """In order. A batch holds remarks, or else one file's directives."""
    batch: list[Evidence] = []
    size = 0
    for each in evidence:
        own = len(each.model_dump_json(exclude_none=True))
        most = _MOST_DIRECTIVES if each.file else _MOST_REMARKS
        is_full = len(batch) >= most or size + own > _MOST_CHARS
        if batch and (is_full or each.file != batch[0].file):
            yield batch
            batch, size = [], 0
        batch.append(each)
        size += own
    yield from [batch] * bool(batch)


def task_id(project: str, batch: Sequence[Evidence]) -> str:
    """It says where its evidence starts and how long it is, so later arrivals leave it valid."""
    ids = [each.correction_id for each in batch]
    return f"{content_id(ids[0])[:6]}{len(ids):02x}{content_id(project, ids)[:8]}"


def batches_named(
    ids: Sequence[str], project: str, waiting: Sequence[Evidence]
) -> dict[str, Sequence[Evidence]]:
    starts = defaultdict(list)
    for start, each in enumerate(waiting):
        starts[content_id(each.correction_id)[:6]].append(start)
    return {
        id_: batch
        for id_ in ids
        if re.fullmatch(r"[0-9a-f]{16}", id_)
        for start in starts[id_[:6]]
        if (batch := waiting[start : start + int(id_[6:8], 16)]) and task_id(project, batch) == id_
    }


def task_on_words(
    project: str, batch: Sequence[Evidence], known: Sequence[Known], repository: dict[str, Any]
) -> Task:
    """Of many known lessons, it lists those that share most words with the evidence."""
    said = _words(" ".join(each.text for each in batch))
    nearest = sorted(known, key=lambda one: -len(said & _words(one.statement)))
    return Task(
        id=task_id(project, batch),
        kind="directives" if batch[0].file else "remarks",
        evidence=tuple(each.model_copy(update={"item": n}) for n, each in enumerate(batch, 1)),
        known=tuple(nearest[:_MOST_KNOWN]),
        repository=repository or None,
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))
