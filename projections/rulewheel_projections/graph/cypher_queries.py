"""The graph's three questions in Cypher. A node that is still awaited is in no answer."""

from collections.abc import Collection

from rulewheel.domain import graph
from rulewheel.domain.links import Link, Relation
from rulewheel_projections.graph.connection import Cypher
from rulewheel_projections.graph.cypher_writes import HERE
from rulewheel_projections.graph.lineages import lineage_of, nearest

_RULE = "{.id, .statement, .maturity_level, .severity, .retired}"
_LINKS = "|".join(Relation)


def lineage(cypher: Cypher, project: str, rule_id: str) -> graph.Lineage:
    found, rules = _around(cypher, rule_id)
    distances, cut = nearest(project, rule_id, found)
    leaving = cypher.run(
        f"""UNWIND $ids AS id MATCH (:Rule {{{HERE}, id: id}})-[r:{_LINKS}]->(m:Rule)
        RETURN r {{.actor, .reason, rule_id: id, relation: type(r), target_id: m.id}}""",
        ids=list(distances),
    )
    behind = cypher.run(
        f"""UNWIND $ids AS id MATCH (:Rule {{{HERE}, id: id}})-[:DERIVES_FROM]->(p:Proposal)
        WHERE p.awaited IS NULL
        RETURN p {{.id, .statement, .analysis_type, rule_id: id,
          approved_by: head([(p)-[:APPROVED_BY]->(a) | a.id])}}""",
        ids=list(distances),
    )
    links = [Link.model_validate(one) for (one,) in leaving]
    proposals = [graph.ProposalNode.model_validate(one) for (one,) in behind]
    evidence = _corrections(cypher, [proposal.id for proposal in proposals])
    return lineage_of(distances, rules, links, proposals, evidence, cut)


def conflicts(cypher: Cypher) -> graph.Conflicts:
    rows = cypher.run(
        f"""MATCH (a:Rule {{{HERE}}})-[r:CONFLICTS_WITH]->(b:Rule)
        WHERE b.awaited IS NULL AND NOT a.retired AND NOT b.retired
        RETURN a {_RULE} AS rule, b {_RULE} AS other, r.actor AS actor, r.reason AS reason
        ORDER BY rule.id, other.id"""
    )
    items = tuple(graph.Conflict.model_validate(row.data()) for row in rows)
    return graph.Conflicts(items=items, total=len(items))


def hotspots(cypher: Cypher, limit: int) -> graph.Hotspots:
    rows = cypher.run(
        f"""MATCH (c:Correction {{{HERE}}}) WHERE c.id IS NOT NULL
        OPTIONAL MATCH (c)-[:IN]->(place:Repository)
        OPTIONAL MATCH (r:Rule)-[:DERIVES_FROM]->(:Proposal)-[:DERIVES_FROM]->(c)
        UNWIND c.folders AS folder
        WITH place.id AS repo, folder, count(DISTINCT c) AS corrections, collect(DISTINCT r) AS rs
        ORDER BY corrections DESC, repo, folder
        WITH collect({{repo: repo, folder: folder, corrections: corrections,
          rules: [r IN rs | r {_RULE}]}}) AS spots
        RETURN spots[..$limit], size(spots)""",
        limit=limit,
    )
    ((spots, total),) = rows
    for spot in spots:
        spot["rules"].sort(key=lambda rule: str(rule["id"]))
    return graph.Hotspots(items=tuple(map(graph.Hotspot.model_validate, spots)), total=total)


def _around(cypher: Cypher, rule_id: str) -> tuple[dict[str, int], dict[str, graph.RuleNode]]:
    """A ring at a time: a pattern of variable length would walk every path, not every rule."""
    distances: dict[str, int] = {}
    rules: dict[str, graph.RuleNode] = {}
    ring = cypher.run(
        f"MATCH (m:Rule {{{HERE}, id: $id}}) WHERE m.awaited IS NULL RETURN m {_RULE}", id=rule_id
    )
    for distance in range(graph.FURTHEST + 2):
        new = {one["id"]: graph.RuleNode.model_validate(one) for (one,) in ring}
        rules |= new
        distances |= dict.fromkeys(new, distance)
        if not new or len(rules) > graph.MOST_RULES:
            break
        ring = cypher.run(
            f"""UNWIND $ids AS id MATCH (:Rule {{{HERE}, id: id}})-[:{_LINKS}]-(m:Rule)
            WHERE m.awaited IS NULL AND NOT m.id IN $seen RETURN DISTINCT m {_RULE}""",
            ids=list(new),
            seen=list(rules),
        )
    return distances, rules


def _corrections(cypher: Cypher, proposal_ids: Collection[str]) -> list[graph.CorrectionNode]:
    rows = cypher.run(
        f"""UNWIND $ids AS id
        MATCH (:Proposal {{{HERE}, id: id}})-[:DERIVES_FROM]->(c:Correction) WHERE c.awaited IS NULL
        WITH c, collect(id) AS proposal_ids ORDER BY c.occurred_at DESC, c.id LIMIT $limit
        RETURN proposal_ids, c {{.id, .path, occurred_at: toString(c.occurred_at),
          repo: head([(c)-[:IN]->(r) | r.id]), author: head([(c)-[:BY]->(a) | a.id])}}""",
        ids=list(proposal_ids),
        limit=graph.MOST_CORRECTIONS + 1,
    )
    return [
        graph.CorrectionNode.model_validate(one | {"proposal_ids": sorted(resting)})
        for resting, one in rows
    ]
