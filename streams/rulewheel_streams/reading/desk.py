"""One project's tasks, and from a reader's answer to the command that records it."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

from rulewheel.decisions.word_proposal import id_of_task, task_on_edits, worded
from rulewheel.domain.corrections import Directive, Remark
from rulewheel.domain.edits import SPOKEN
from rulewheel.domain.proposals import Proposal
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import BadInputError, NotFoundError
from rulewheel.events.answers import AnswerOnProposal, AnswerOnWords, ReaderCommand
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.reading.answers import answer_in, lessons_taught
from rulewheel.learning.reading.tasks import (
    Evidence,
    Known,
    Task,
    batches_named,
    batches_of,
    task_id,
    task_on_words,
)
from rulewheel.publication.public_rule import public
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.readings import Unread
from rulewheel_streams.context import Context
from rulewheel_streams.processors.answers import is_taken_over, noted_lessons
from rulewheel_streams.processors.load_lessons import Lessons

# Why a check would do harm, if it would.
Objection = Callable[[RuleContent], str | None]


class Desk:
    """Each call reads the project afresh, so a task lists the lessons of earlier answers."""

    def __init__(self, context: Context, project: str, without: Collection[str] = ()) -> None:
        """`without` holds the ids of corrections, and of tasks on edits, to leave out."""
        self._context = context
        self._without = without
        self._project = project
        self._lessons = Lessons(context.try_out)
        self._evidence: dict[str, Evidence | None] = {}

    def waiting(self, words_too: bool = True, newest_first: bool = False) -> list[str]:
        """The tasks' ids: directives, then remarks, then edits. Or the newest remarks first."""
        with self._context.store.reading(self._project) as state:
            batches = batches_of(self._unread(state) if words_too else ())
            on_words = [task_id(self._project, batch) for batch in batches]
            on_edits = (id_ for id_ in self._unworded(state) if id_ not in self._without)
            return [*(on_words[::-1] if newest_first else on_words), *on_edits]

    def task(self, id_: str) -> Task:
        if found := self.tasks([id_]):
            return found[0]
        raise NotFoundError("no such task waits. It may have been answered, or have changed")

    def tasks(self, ids: Sequence[str]) -> list[Task]:
        """Those that still wait, from one look at the project."""
        found = []
        with self._context.store.reading(self._project) as state:
            named = batches_named(ids, self._project, self._unread(state))
            known = _known(state) if named else []
            unworded = self._unworded(state) if len(named) < len(ids) else {}
            for id_ in ids:
                if batch := named.get(id_):
                    # But for what the plain reader made of the task's own evidence.
                    own = {each.correction_id for each in batch}
                    others = [one for one, behind in known if not (behind and behind <= own)]
                    found.append(task_on_words(self._project, batch, others, self._repository))
                elif one := unworded.get(id_):
                    found.append(task_on_edits(self._project, one, self._study(state, one)))
        return found

    def command_for(
        self, task: Task, data: Any, actor: str, reader: str, objection: Objection = lambda _: None
    ) -> ReaderCommand:
        """Raises BadInputError, in words that let the reader mend its answer."""
        answer = answer_in(data)
        if task.evidence:
            lessons = lessons_taught(task, answer)
            for one in lessons:
                if (one.revises or not one.same_as) and (reason := objection(one.content)):
                    raise BadInputError(f'The check for "{one.content.statement}" {reason}')
            read = tuple(each.correction_id for each in task.evidence)
            return AnswerOnWords(actor=actor, reader=reader, read=read, lessons=tuple(lessons))
        with self._context.store.reading(self._project) as state:
            if not (proposal := self._unworded(state).get(task.id)):
                raise NotFoundError("the proposal has changed meanwhile")
            lesson = self._study(state, proposal).detached()
        content = worded(proposal, lesson, answer)
        return AnswerOnProposal(
            actor=actor,
            reader=reader,
            proposal_id=proposal.id,
            digest=proposal.digest,
            content=content,
            backtest=lesson.backtest(content) if content else None,
        )

    @cached_property
    def _repository(self) -> dict[str, Any]:
        return self._context.describe(self._project)

    def _unread(self, state: Project) -> Sequence[Evidence]:
        unread, rules = state.readings.unread(), state.rules.by_id()
        needless = {
            one.correction_id
            for one in unread
            if is_taken_over(state, one)
            or one.correction_id in self._without
            or (one.rule_id in rules and rules[one.rule_id].content.check.runs)
        }
        for one in unread:
            if one.correction_id not in self._evidence:
                self._evidence[one.correction_id] = _evidence_of(state, one)
        ids = dict.fromkeys(o.correction_id for o in unread if o.correction_id not in needless)
        found = filter(None, map(self._evidence.get, ids))
        return sorted(found, key=lambda each: (each.file is None, each.file or ""))

    def _unworded(self, state: Project) -> dict[str, Proposal]:
        due = filter(None, map(state.proposals.get, state.proposals.wording_due()))
        return {
            id_of_task(self._project, one): one
            for one in due
            if (cluster := state.clusters.get(one.cluster_id or ""))
            and cluster.centroid.family not in SPOKEN
        }

    def _study(self, state: Project, proposal: Proposal) -> Lesson:
        members = state.edits.behind([proposal.id])[proposal.id]
        if not (members and proposal.cluster_id):
            raise NotFoundError("the proposal has no evidence left")
        return self._lessons.load(state, proposal.cluster_id, members)


def _evidence_of(state: Project, unread: Unread) -> Evidence | None:
    """An explicit pair needs no reader."""
    correction, date = state.correction(unread.correction_id), f"{unread.occurred_at:%Y-%m-%d}"
    is_words = isinstance(correction.content, Remark | Directive)
    return Evidence.of(unread.correction_id, correction, date) if is_words else None


def _known(state: Project) -> list[tuple[Known, frozenset[str] | None]]:
    """A lesson comes with the corrections behind it."""
    rules = state.rules.by_id()
    known: list[tuple[Known, frozenset[str] | None]] = [
        (Known.of(id_, "rule", public(rule.content)), None) for id_, rule in rules.items()
    ]
    for id_, one in noted_lessons(state).items():
        is_of_a_rule = one.cluster.rule_id in rules or any(
            member.rule_id in rules for member in state.edits.in_cluster(id_)
        )
        if one.correction_ids and not is_of_a_rule:
            status = "dismissed" if one.cluster.generation else "noted"
            is_pending = state.proposals.get(one.cluster.proposal_id) is not None
            lesson = Known.of(id_, "proposed" if is_pending else status, one.content)
            known.append((lesson, one.correction_ids))
    return known
