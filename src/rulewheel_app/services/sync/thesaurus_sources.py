"""The preferences that a thesaurus is compiled from: the project's, and those in files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from rulewheel.domain.corrections import Preference
from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.thesaurus.compile import Candidate
from rulewheel_app.destinations.bundle import merged
from rulewheel_app.destinations.bundle_file import carried_bundle
from rulewheel_app.services.admin.trust import untrusted_rules
from rulewheel_app.services.sync.rules_in_force import bundle_of
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.rows import Row
from rulewheel_app.terminal import SHORT_ID
from rulewheel_projections.sql.state.project import Project

_NEVER = datetime.min.replace(tzinfo=UTC)
_UNAPPROVED = "nobody has approved it"
_UNTRUSTED = "it came with the repository, and you have not run `rulewheel trust`"


def candidates_of(
    workspace: Workspace, folder: Path, rows: Sequence[Row], approved_only: bool
) -> list[Candidate]:
    """`rows` are from correction files. What a person rejected stays out even if a file says it."""
    with workspace.reading() as state:
        known = [*_of_rules(state, folder), *_of_proposals(state, approved_only)]
    standing = {each.pair for each in known if not each.refusal}
    known = [each for each in known if not (each.rejected and each.pair in standing)]
    refused = {each.pair: each for each in known if each.refusal}
    for candidate in map(_of_row, rows):
        if candidate.pair in refused:
            continue  # it is reported once, with what the journal knows of it
        if approved_only and not candidate.refusal:
            if candidate.pair in standing:
                continue
            candidate = replace(candidate, refusal=_UNAPPROVED)
        known.append(candidate)
    return known


def _of_rules(state: Project, folder: Path) -> Iterator[Candidate]:
    """Those in force include the committed ones, so a fresh clone compiles them too."""
    ours = carried_bundle(folder, state.name)
    own = bundle_of(state)
    in_force = {rule.id: rule for rule in merged(own, ours).rules}
    untrusted = untrusted_rules(folder, own)
    for rule in in_force.values():
        proposal = state.proposals.get(rule.proposal_id)
        said_at = max(rule.revised_at or rule.approved_at, _last_said(state, proposal)[0])
        if candidate := _candidate(state, f"rule {rule.id[:SHORT_ID]}", rule, proposal, said_at):
            lacks_trust = rule in untrusted and not candidate.refusal
            yield replace(candidate, refusal=_UNTRUSTED) if lacks_trust else candidate
    for id_, old in state.rules.by_id(retired_too=True).items():
        if id_ not in in_force and (swap := old.content.check.swap):
            origin, reason = f"rule {id_[:SHORT_ID]}", "the rule is retired"
            yield Candidate(origin, *swap, old.revised_at, reason, True)


def _of_proposals(state: Project, approved_only: bool) -> Iterator[Candidate]:
    """In order of arrival. One that would change a rule counts once it is approved."""
    proposals = [*state.proposals.having(Status.DISMISSED), *state.proposals.having(Status.PENDING)]
    new = [p for p in proposals if p.draft.analysis_type is AnalysisType.NEW_RULE]
    for (said_at, _), proposal in sorted(
        ((_last_said(state, p), p) for p in new), key=lambda dated: dated[0]
    ):
        origin = f"proposal {proposal.id[:SHORT_ID]}"
        candidate = _candidate(state, origin, proposal.draft.content, proposal, said_at)
        if candidate and proposal.status is Status.DISMISSED:
            yield replace(candidate, refusal="it was dismissed", rejected=True)
        elif candidate and approved_only and not candidate.refusal:
            yield replace(candidate, refusal=_UNAPPROVED)
        elif candidate:
            yield candidate


def _candidate(
    state: Project, origin: str, content: RuleContent, proposal: Proposal | None, said_at: datetime
) -> Candidate | None:
    """None for a rule that came of no stated pair."""
    if swap := content.check.swap:
        refusal = "it holds only for some paths" if content.scope else None
        return Candidate(origin, *swap, said_at, refusal)
    cluster = state.clusters.get(proposal.cluster_id) if proposal and proposal.cluster_id else None
    if not (cluster and cluster.centroid.family == "preference" and content.examples):
        return None
    why = f": {reason}" if (reason := getattr(content.check, "reason", "")) else ""
    example = content.examples[0]
    return Candidate(origin, example.wrong, example.right, said_at, f"it is no command rule{why}")


def _last_said(state: Project, proposal: Proposal | None) -> tuple[datetime, int]:
    """The time, and the step at which that arrived."""
    if proposal is None or proposal.cluster_id is None:
        return proposal.created_at if proposal else _NEVER, 0
    times = (member.occurred_at for member in state.edits.in_cluster(proposal.cluster_id))
    return max(times, default=proposal.created_at), state.edits.last_arrival(proposal.cluster_id)


def _of_row(row: Row) -> Candidate:
    pair = row.correction.content
    assert isinstance(pair, Preference)
    kind = pair.correction_type
    refusal = None if kind == "tool-preference" else f"its type is {kind}, not tool-preference"
    return Candidate(row.origin, pair.original, pair.corrected, row.occurred_at or _NEVER, refusal)
