"""Pairing two states' proposals by their evidence, since their ids follow their clusters."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rulewheel.batches import batches
from rulewheel.publication.offer import offered
from rulewheel_app.services.what_if.differences import ProposalDifference, ProposalOutcome
from rulewheel_projections.sql.state.project import Project

_IDS_IN_A_QUERY = 500


@dataclass(frozen=True)
class Resting:
    """A proposal and its edits. One with no evidence has its own id in their place."""

    outcome: ProposalOutcome
    edit_ids: frozenset[str]


def proposals_in(state: Project) -> list[Resting]:
    found = []
    for some in batches(state.proposals.having(None), _IDS_IN_A_QUERY):
        evidence = state.edits.behind([one.id for one in some])
        for proposal in some:
            content, members = offered(proposal).draft.content, evidence[proposal.id]
            outcome = ProposalOutcome(
                id=proposal.id,
                status=proposal.status,
                statement=content.statement,
                scope=content.scope,
                check=content.check,
                evidence_correction_ids=tuple(sorted({one.correction_id for one in members})),
            )
            found.append(Resting(outcome, frozenset([m.edit_id for m in members] or [proposal.id])))
    return found


def differences(before: Sequence[Resting], after: Sequence[Resting]) -> list[ProposalDifference]:
    pairs = dict(_paired(before, after))
    taken = set(pairs.values())
    found = [
        ProposalDifference(change="new", before=None, after=one.outcome)
        for position, one in enumerate(after)
        if position not in taken
    ]
    for position, old in enumerate(one.outcome for one in before):
        new = after[pairs[position]].outcome if position in pairs else None
        if new is None:
            found.append(ProposalDifference(change="gone", before=old, after=None))
        elif new.model_copy(update={"id": old.id}) != old:
            had, has = set(old.evidence_correction_ids), set(new.evidence_correction_ids)
            gained, lost = tuple(sorted(has - had)), tuple(sorted(had - has))
            found.append(
                ProposalDifference(
                    change="changed", before=old, after=new, gained=gained, lost=lost
                )
            )
    return sorted(found, key=lambda one: ("new", "gone", "changed").index(one.change))


def _paired(before: Sequence[Resting], after: Sequence[Resting]) -> Iterator[tuple[int, int]]:
    """Their positions. Those that share most go first, and each is paired once."""
    holders = defaultdict(list)
    for position, one in enumerate(after):
        for edit_id in one.edit_ids:
            holders[edit_id].append(position)
    shared = Counter(
        (old, new) for old, one in enumerate(before) for id_ in one.edit_ids for new in holders[id_]
    )
    olds, news = set(), set()
    for old, new in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if old not in olds and new not in news:
            olds.add(old)
            news.add(new)
            yield old, new
