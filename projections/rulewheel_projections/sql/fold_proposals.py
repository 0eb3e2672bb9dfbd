"""The part of the fold that drafts, rewords and settles proposals."""

from rulewheel.domain.clusters import Cluster
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.search import Kind
from rulewheel.events import decisions as d
from rulewheel_projections.sql.fold_rules import fold_rule
from rulewheel_projections.sql.public_documents import proposal_document
from rulewheel_projections.sql.state.project import Project


class ProposalFold:
    """For one step. `command_id` is the command that the step is deciding, if any."""

    def __init__(self, project: Project, sequence: int) -> None:
        self._project = project
        self._sequence = sequence

    def drafted(self, decision: d.ProposalDrafted, command_id: str | None) -> None:
        proposal, known = decision.proposal, self._project.proposals.get(decision.proposal.id)
        if known and known.status is not Status.PENDING:
            return
        if command_id:
            self._project.audit.link(command_id, proposal_id=proposal.id)
        if proposal.cluster_id:
            cluster = self._project.clusters.get(proposal.cluster_id)
            if cluster is None or cluster.proposal_id != proposal.id:
                return
            self._project.edits.attach(cluster.id, proposal.id, decision.edit_ids)
            if not decision.outdated:
                self._project.clusters.drafted(cluster.id)
        self._put(proposal, wording_due=bool(proposal.cluster_id) and not decision.outdated)

    def passed(self, cluster_id: str) -> None:
        if cluster := self._project.clusters.get(cluster_id):
            self.withdraw(cluster)
            self._project.clusters.drafted(cluster_id)

    def withdraw(self, cluster: Cluster) -> None:
        if self._pending(cluster.proposal_id):
            self._project.edits.release(cluster.id)
            self.remove(cluster.proposal_id)

    def remove(self, proposal_id: str) -> None:
        if self._pending(proposal_id):
            self._project.proposals.remove(proposal_id)
            self._project.documents.remove(Kind.PROPOSAL, proposal_id, self._sequence)

    def reworded(self, proposal: Proposal, by_person: bool) -> None:
        if self._pending(proposal.id):
            self._put(proposal)
            if by_person and proposal.edited_fields:
                self._touch(proposal, edited=True)

    def approved(self, decision: d.ProposalApproved, command_id: str | None) -> None:
        proposal = self._project.proposals.get(decision.proposal_id)
        if proposal and proposal.status is Status.DISMISSED:
            return
        rule = decision.rule
        fold_rule(self._project, rule, self._sequence)
        self._settle(decision.proposal_id, Status.APPROVED, decision.actor, rule_id=rule.id)
        if command_id:
            self._project.audit.link(command_id, rule_id=rule.id)
        self.outdate(rule.id)

    def dismissed(self, decision: d.ProposalDismissed) -> None:
        self._settle(decision.proposal_id, Status.DISMISSED, decision.actor, decision.reason)

    def left_unworded(self, proposal_id: str) -> None:
        if proposal := self._pending(proposal_id):
            self._put(proposal)

    def outdate(self, rule_id: str) -> None:
        """What was drafted on the rule as it was is drafted again, or else goes."""
        for proposal in self._project.proposals.changing(rule_id):
            if proposal.cluster_id:
                self._touch(proposal)
            else:
                self.remove(proposal.id)

    def _settle(
        self,
        id_: str,
        status: Status,
        actor: str,
        reason: str | None = None,
        rule_id: str | None = None,
    ) -> None:
        if proposal := self._pending(id_):
            outcome = {"status": status, "decided_by": actor, "reason": reason, "rule_id": rule_id}
            self._put(proposal.model_copy(update=outcome))
            self._project.edits.settle(proposal.id)
            if cluster := self._project.clusters.get(proposal.cluster_id or ""):
                rule_id = rule_id or cluster.rule_id
                self._touch(
                    proposal, generation=cluster.generation + 1, edited=False, rule_id=rule_id
                )

    def _touch(self, proposal: Proposal, **changes: object) -> None:
        """Have the proposal's cluster looked at again."""
        if cluster := self._project.clusters.get(proposal.cluster_id or ""):
            self._project.clusters.put(cluster.model_copy(update=changes), self._sequence)

    def _pending(self, proposal_id: str) -> Proposal | None:
        proposal = self._project.proposals.get(proposal_id)
        return proposal if proposal and proposal.status is Status.PENDING else None

    def _put(self, proposal: Proposal, wording_due: bool = False) -> None:
        self._project.proposals.put(proposal, wording_due)
        self._project.documents.put(proposal_document(proposal), self._sequence)
