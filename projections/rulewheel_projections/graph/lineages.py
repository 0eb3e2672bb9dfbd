"""Bounding and ordering a lineage, whichever store its parts came from."""

from collections.abc import Iterable, Mapping, Sequence

from rulewheel.domain import graph
from rulewheel.domain.links import Link
from rulewheel.errors import NotFoundError


def nearest(project: str, rule_id: str, found: Mapping[str, int]) -> tuple[dict[str, int], bool]:
    """The distances of the rules within the bounds, in order, and whether any lay beyond."""
    if not found:
        raise NotFoundError(f"project {project} has no rule {rule_id}")
    ranked = sorted((distance, id_) for id_, distance in found.items())[: graph.MOST_RULES]
    kept = {id_: distance for distance, id_ in ranked if distance <= graph.FURTHEST}
    return kept, len(kept) < len(found)


def lineage_of(
    distances: Mapping[str, int],
    rules: Mapping[str, graph.RuleNode],
    leaving: Iterable[Link],
    proposals: Iterable[graph.ProposalNode],
    newest: Sequence[graph.CorrectionNode],
    cut: bool,
) -> graph.Lineage:
    among = (link for link in leaving if link.target_id in distances)
    return graph.Lineage(
        rule_id=next(iter(distances)),
        rules=tuple(graph.Relative(**dict(rules[id_]), distance=d) for id_, d in distances.items()),
        links=tuple(sorted(among, key=lambda link: link.key)),
        proposals=tuple(sorted(proposals, key=lambda proposal: proposal.id)),
        corrections=tuple(newest[: graph.MOST_CORRECTIONS]),
        truncated=cut or len(newest) > graph.MOST_CORRECTIONS,
    )
