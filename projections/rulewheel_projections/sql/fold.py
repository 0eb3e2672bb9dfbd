"""Applying events to the state. It reads no clock and calls no model.

A journal that was imported beside another may name a cluster or a proposal that is no longer
as it was. Such a decision changes nothing, and what a person decided first stands.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import assert_never, cast

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.clusters import Cluster
from rulewheel.domain.corrections import Directive
from rulewheel.domain.search import Kind, correction_document
from rulewheel.events import decisions as d
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import Forgotten, StepErased
from rulewheel.events.inputs import Command, CorrectionCaptured, TakeInRules
from rulewheel.events.meta import MetaDecision
from rulewheel_projections.sql.fold_feed import fold_feed
from rulewheel_projections.sql.fold_forget import fold_forgetting, recentre
from rulewheel_projections.sql.fold_proposals import ProposalFold
from rulewheel_projections.sql.fold_reports import claim_early_reports, fold_reports
from rulewheel_projections.sql.fold_rules import fold_lifecycle, fold_link, fold_rule, fold_taken_in
from rulewheel_projections.sql.state.commands import Outcome
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.steps import JobRun


def fold(project: Project, events: Sequence[Event[Payload]]) -> None:
    for event in events:
        if isinstance(event.data, CorrectionCaptured):
            project.corrections.add(cast("Event[CorrectionCaptured]", event))
            if isinstance(event.data.content, Directive):
                project.directives.add(event.id, event.data.content.path)
        elif isinstance(event.data, Command) and not isinstance(event.data, TakeInRules):
            project.audit.add_command(cast("Event[Command]", event), project.steps.last() + 1)
        elif isinstance(event.data, d.Decided):
            _Step(project, event.data, event.time).apply()
    fold_reports(project, events)


class _Step:
    def __init__(self, project: Project, step: d.Decided, time: datetime) -> None:
        self._time = time
        self._project = project
        self._step = step
        self._sequence = step.sequence
        self._proposals = ProposalFold(project, step.sequence)
        self._command_id: str | None = None

    def apply(self) -> None:
        self._project.steps.reach(self._sequence)
        cause = self._step.cause
        if cause and cause.topic is Topic.APPROVALS:
            self._command_id = cause.id
            self._note(cause.id, Outcome())
        for decision in self._step.decisions:
            self._apply(decision)
        if meta := [one for one in self._step.decisions if isinstance(one, MetaDecision)]:
            self._project.meta_steps.add(self._sequence, self._time, meta)
        fold_feed(self._project, self._step, self._time)

    def _apply(self, decision: d.Decision) -> None:
        if isinstance(decision, MetaDecision):
            return
        match decision:
            case d.CorrectionAnalyzed():
                self._analyzed(decision)
            case d.EditClustered():
                self._clustered(decision)
            case d.CorrectionsRead():
                self._read(decision)
            case d.ClustersMerged():
                self._merged(decision)
            case d.ProposalDrafted():
                self._proposals.drafted(decision, self._command_id)
            case d.NothingToPropose():
                self._proposals.passed(decision.cluster_id)
            case d.ProposalReworded():
                by_person = self._step.cause is not None and not decision.by_reader
                self._proposals.reworded(decision.proposal, by_person)
            case d.WordingFailed():
                self._proposals.left_unworded(decision.proposal_id)
            case d.ProposalApproved():
                self._proposals.approved(decision, self._command_id)
                claim_early_reports(self._project, decision.rule.id)
            case d.ProposalDismissed():
                self._proposals.dismissed(decision)
            case d.ProposalWithdrawn():
                self._proposals.remove(decision.proposal_id)
            case d.RuleRevised():
                fold_rule(self._project, decision.rule, self._sequence)
                self._proposals.outdate(decision.rule.id)
            case d.RuleTakenIn():
                fold_taken_in(self._project, decision.rule, self._sequence, self._time)
                claim_early_reports(self._project, decision.rule.id)
                self._proposals.outdate(decision.rule.id)
            case d.MaturityChanged() | d.RuleRestored() | d.RulePaused():
                fold_lifecycle(self._project, decision, self._sequence)
            case d.RuleRetired():
                fold_lifecycle(self._project, decision, self._sequence)
                self._proposals.outdate(decision.rule_id)
            case d.FindingJudged():
                self._project.findings.judge(decision)
            case d.RulesLinked() | d.RulesUnlinked():
                fold_link(self._project, decision, self._sequence)
            case d.RuleAwaited():
                self._note(decision.command_id, Outcome(waits_for=decision.rule_id))
            case d.CommandRefused():
                self._note(decision.command_id, Outcome(refusal=decision.reason))
            case d.CommandDeferred():
                self._note(decision.command_id, Outcome(waits_for=decision.proposal_id))
            case d.CommandResumed():
                self._command_id = decision.command_id
                self._note(decision.command_id, Outcome())
            case d.WindowWidened():
                narrower = self._project.corrections.narrower_than(decision.repo, decision.days)
                self._project.clusters.touch_holding(narrower, self._sequence)
                self._project.corrections.widen(decision.repo, decision.days)
            case d.DirectivesMarked():
                marked = self._project.directives.mark(decision.ids, decision.gone_at)
                self._project.clusters.touch_holding(marked, self._sequence)
            case d.JobRan():
                self._project.jobs.put(decision.job, JobRun(decision.at, decision.through))
            case Forgotten() | StepErased():
                fold_forgetting(self._project, decision, self._sequence, self._time)
            case _:
                assert_never(decision)

    def _note(self, command_id: str, outcome: Outcome) -> None:
        self._project.commands.put(command_id, self._sequence, outcome)

    def _analyzed(self, analysis: d.CorrectionAnalyzed) -> None:
        repo = self._project.corrections.classify(analysis)
        edits = [one.edit for one in self._step.decisions if isinstance(one, d.EditClustered)]
        document = correction_document(
            analysis.correction_id, edits, analysis.analysis_type.value, repo
        )
        self._project.documents.put(document, self._sequence)

    def _clustered(self, decision: d.EditClustered) -> None:
        centroid = Centroid.of(decision.edit)
        known = self._project.clusters.get(decision.cluster_id)
        self._project.edits.add(decision, self._sequence)
        self._grown(
            known.plus(centroid) if known else Cluster(id=decision.cluster_id, centroid=centroid)
        )

    def _read(self, read: d.CorrectionsRead) -> None:
        self._project.readings.add(read)
        shrunk: set[str] = set()
        for correction_id in read.replaced_ids:
            shrunk |= self._project.corrections.clusters_of(correction_id)
            self._project.edits.remove_unsettled(correction_id)
            self._project.documents.touch(Kind.CORRECTION, correction_id, self._sequence)
        for cluster_id in sorted(shrunk):
            recentre(self._project, cluster_id, self._sequence)

    def _merged(self, decision: d.ClustersMerged) -> None:
        clusters = self._project.clusters
        absorbed, kept = clusters.get(decision.cluster_id), clusters.get(decision.into)
        if absorbed and kept:
            self._proposals.withdraw(absorbed)
            self._project.edits.move(absorbed.id, kept.id)
            clusters.remove(absorbed.id)
            self._grown(kept.plus(absorbed.centroid, absorbed.size))

    def _grown(self, cluster: Cluster) -> None:
        self._project.clusters.put(cluster, self._sequence)
        self._project.clusters.index(cluster, self._sequence)
