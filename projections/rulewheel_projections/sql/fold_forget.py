"""The part of the fold that forgets. Earlier steps have lost their words, but not their shape."""

from datetime import datetime
from functools import reduce

from rulewheel.domain.centroids import Centroid
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.rules import Rule
from rulewheel.domain.search import Kind
from rulewheel.events.decisions import RulesUnlinked
from rulewheel.events.forget import Forgotten, StepErased
from rulewheel_projections.sql.fold_proposals import ProposalFold
from rulewheel_projections.sql.fold_rules import fold_link, fold_rule
from rulewheel_projections.sql.public_documents import proposal_document
from rulewheel_projections.sql.state.project import Project


def fold_forgetting(
    project: Project, decision: Forgotten | StepErased, sequence: int, time: datetime
) -> None:
    if isinstance(decision, StepErased):
        project.documents.bury(Kind.CORRECTION, decision.correction_ids, sequence)
        project.documents.bury(Kind.PROPOSAL, decision.proposal_ids, sequence)
        project.documents.bury(Kind.RULE, decision.rule_ids, sequence)
    elif decision.whole_project:
        project.documents.announce_gone(sequence)
    else:
        _forget(project, decision, sequence, time)


def _forget(project: Project, decision: Forgotten, sequence: int, time: datetime) -> None:
    shrunk: set[str] = set()
    for correction_id in decision.correction_ids:
        shrunk |= project.corrections.clusters_of(correction_id)
        project.edits.remove_of(correction_id)
        project.corrections.remove(correction_id)
        project.readings.remove(correction_id)
        project.directives.remove(correction_id)
        project.documents.remove(Kind.CORRECTION, correction_id, sequence)
    for rule in filter(None, map(project.rules.get, decision.rule_ids)):
        revised = rule
        if rule.id in decision.retired_ids:
            _release(project, rule, sequence)
            revised = rule.model_copy(update={"retired_at": rule.retired_at or time})
        elif rule.mirrored and rule.retired_at:
            continue  # it may be on another branch, and as the journal's own it would be retired
        # A new revision, or a sync from an older copy of the journal would write the words back.
        if shrunk or decision.of_text or revised != rule:
            revised = revised.model_copy(update={"revision": rule.revision + 1})
            ProposalFold(project, sequence).outdate(rule.id)
        fold_rule(project, revised, sequence)
    for proposal in filter(None, map(project.proposals.get, decision.proposal_ids)):
        if proposal.id in decision.withdrawn_ids and proposal.status is Status.PENDING:
            _withdraw(project, proposal, sequence)
        else:
            project.documents.put(proposal_document(proposal), sequence)
    for cluster_id in sorted(shrunk):
        recentre(project, cluster_id, sequence)


def _release(project: Project, rule: Rule, sequence: int) -> None:
    """Whatever else supported it is evidence again, and the links that its words implied end."""
    for proposal in project.proposals.behind(rule.id):
        project.edits.unsettle(proposal.id, rule.id)
        cluster = project.clusters.get(proposal.cluster_id or "")
        if cluster and cluster.rule_id == rule.id:
            project.clusters.put(cluster.model_copy(update={"rule_id": None}), sequence)
    for link in project.links.touching(rule.id):
        if link.detected:
            fold_link(project, RulesUnlinked(link=link), sequence)


def _withdraw(project: Project, proposal: Proposal, sequence: int) -> None:
    """If enough evidence is left, it is drafted again."""
    ProposalFold(project, sequence).remove(proposal.id)
    if cluster := project.clusters.get(proposal.cluster_id or ""):
        project.edits.release(cluster.id)
        project.clusters.put(cluster.model_copy(update={"edited": False}), sequence)


def recentre(project: Project, id_: str, sequence: int) -> None:
    cluster, left = project.clusters.get(id_), project.edits.within([id_])
    if cluster is None or not left:
        if cluster:
            ProposalFold(project, sequence).withdraw(cluster)
        project.clusters.remove(id_)
        return
    centroid = reduce(Centroid.plus, map(Centroid.of, left))
    cluster = cluster.model_copy(update={"centroid": centroid, "size": len(left)})
    project.clusters.put(cluster, sequence)
    project.clusters.index(cluster, sequence)
