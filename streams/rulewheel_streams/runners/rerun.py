"""Deciding a project's journal again, in memory, as if something had been otherwise.

What a model or a person supplied is taken as recorded: edits with their embeddings, readers'
lessons, and each decision on a rule. Clusters and drafts are made again. A person's decision on a
proposal goes to the one that now rests on the same evidence, and is dropped if there is none.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from typing import cast

from rulewheel.decisions.join_cluster import decide_correction
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.rules import Rule
from rulewheel.events import decisions as d
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.fold import fold
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import Store
from rulewheel_streams.context import Context, Progress
from rulewheel_streams.jobs import sweep
from rulewheel_streams.processors.draft import draft, due_clusters
from rulewheel_streams.processors.load_lessons import Lessons

# These are decided anew, or would wait for a command that the scratch journal lacks.
_REDECIDED = (d.ClustersMerged, d.NothingToPropose, d.WordingFailed)
_WAITING = (d.CommandDeferred, d.RuleAwaited)


@contextmanager
def rerun(
    real: Project,
    context: Context,
    alter: Callable[[Rule], Rule],
    since: datetime | None,
    progress: Progress,
) -> Iterator[Project]:
    """The state that comes of it, under the thresholds of `context` and with each rule altered.

    All before the first correction that occurred at `since` or later is taken as it was decided.
    """
    with closing(Database.in_memory()) as database:
        store = Store(database)
        run = _Rerun(real, replace(context, store=store, embedder=None, reader=None), alter, since)
        last = real.steps.last()
        for event in real.journal.events(Topic.DECISIONS):
            if isinstance(event.data, d.Decided):
                run.take(cast("Event[d.Decided]", event))
                progress("Replaying", event.data.sequence, last)
        run.finish(progress)
        with store.reading(real.name) as state:
            yield state


class _Rerun:
    def __init__(
        self, real: Project, context: Context, alter: Callable[[Rule], Rule], since: datetime | None
    ) -> None:
        self._real = real
        self._name = real.name
        self._context = context
        self._store = context.store
        self._alter = alter
        self._since = since
        self._lessons = Lessons()

    def take(self, step: Event[d.Decided]) -> None:
        if correction := self._correction_behind(step.data):
            if self._since and correction.time >= self._since:
                self._since = None
            self._cluster(correction, step)
        elif self._since:
            self._apply(step, step.data.decisions)
        else:
            for decision in step.data.decisions:
                self._apply(step, self._now(decision))

    def finish(self, progress: Progress) -> None:
        """A draft depends only on its cluster, so those that nobody decided on could wait."""
        due = due_clusters(self._context, self._name)
        for done, cluster_id in enumerate(due, 1):
            draft(self._context, self._name, cluster_id, self._lessons)
            progress("Drafting", done, len(due))

    def _correction_behind(self, step: d.Decided) -> Event[CorrectionCaptured] | None:
        """None for one that was forgotten."""
        if step.cause is None or step.cause.topic is not Topic.CORRECTIONS:
            return None
        event = self._real.journal.find(Topic.CORRECTIONS, [step.cause.id]).get(step.cause.id)
        is_held = event and isinstance(event.data, CorrectionCaptured)
        return cast("Event[CorrectionCaptured]", event) if is_held else None

    def _cluster(self, correction: Event[CorrectionCaptured], step: Event[d.Decided]) -> None:
        decisions: Sequence[d.Decision] = step.data.decisions
        with self._store.writing(self._name) as writer:
            writer.append([correction])
            if not self._since:
                edits = [one.edit for one in decisions if isinstance(one, d.EditClustered)]
                near, rules = writer.clusters.near, writer.rules.by_id()
                decisions = decide_correction(
                    correction, edits, near, rules, self._context.thresholds
                )
        self._apply(step, decisions)

    def _apply(self, step: Event[d.Decided], decisions: Sequence[d.Decision]) -> None:
        kept = tuple(self._altered(one) for one in decisions if not isinstance(one, _WAITING))
        if kept:
            with self._store.writing(self._name) as writer:
                update = {"sequence": writer.steps.last() + 1, "decisions": kept}
                fold(writer, [replace(step, data=step.data.model_copy(update=update))])

    def _altered(self, decision: d.Decision) -> d.Decision:
        if isinstance(decision, d.ProposalApproved | d.RuleRevised | d.RuleTakenIn):
            return decision.model_copy(update={"rule": self._alter(decision.rule)})
        return decision

    def _now(self, decision: d.Decision) -> list[d.Decision]:
        """What is left of a recorded decision in the replay."""
        match decision:
            case d.JobRan(job=sweep.JOB):
                if decision.through:  # the first only starts the clock
                    with self._store.reading(self._name) as state:
                        last = state.jobs.last_run(sweep.JOB)
                    sweep.sweep(self._context, self._name, last.through if last else 0)
                return []
            case d.EditClustered():
                return self._taught(decision)
            case d.ProposalDrafted(proposal=proposal):
                is_kept = not proposal.cluster_id and self._has(proposal.draft.rule_id)
                return [decision] * is_kept
            case d.ProposalApproved() | d.ProposalDismissed():
                ours = self._counterpart(self._real.proposals.get(decision.proposal_id))
                return [decision.model_copy(update={"proposal_id": ours.id})] if ours else []
            case d.ProposalReworded():
                return self._reworded(decision)
            case d.RuleRevised():
                return [decision] * self._has(decision.rule.id)
        return [] if isinstance(decision, _REDECIDED) else [decision]

    def _has(self, rule_id: str | None) -> bool:
        with self._store.reading(self._name) as state:
            return rule_id is None or state.rules.get(rule_id) is not None

    def _taught(self, lesson: d.EditClustered) -> list[d.Decision]:
        rule_id = lesson.rule_id if self._has(lesson.rule_id) else None
        with self._store.reading(self._name) as state:
            is_held = bool(state.corrections.content_hashes([lesson.correction_id]))
        return [lesson.model_copy(update={"rule_id": rule_id})] if is_held else []

    def _reworded(self, decision: d.ProposalReworded) -> list[d.Decision]:
        """A person's edit holds for any evidence, and a reader's wording for what it read."""
        then, ours = decision.proposal, self._counterpart(decision.proposal)
        if ours is None or not (then.edited_fields or then.evidence_count == ours.evidence_count):
            return []
        update = {"draft": then.draft, "edited_fields": then.edited_fields}
        return [decision.model_copy(update={"proposal": ours.model_copy(update=update)})]

    def _counterpart(self, real: Proposal | None) -> Proposal | None:
        """The pending proposal that has most of the real one's evidence."""
        if real is None:
            return None
        if real.cluster_id is None:
            with self._store.reading(self._name) as state:
                return state.proposals.get(real.id)
        evidence = [member.edit_id for member in self._real.edits.behind([real.id])[real.id]]
        with self._store.reading(self._name) as state:
            holding = Counter(state.edits.clusters_of_unsettled(evidence))
        due = set(due_clusters(self._context, self._name))
        for cluster_id in sorted(holding, key=lambda id_: (-holding[id_], id_)):
            if cluster_id in due:
                draft(self._context, self._name, cluster_id, self._lessons)
            with self._store.reading(self._name) as state:
                cluster = state.clusters.get(cluster_id)
                ours = state.proposals.get(cluster.proposal_id) if cluster else None
            if ours and ours.status is Status.PENDING and ours.draft.rule_id == real.draft.rule_id:
                return ours
        return None
