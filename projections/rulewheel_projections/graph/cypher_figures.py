"""A rule's figures in Neo4j. They change without a step, so they are no part of its record."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from rulewheel.measures.figures import RuleFigures
from rulewheel_projections.graph.connection import Cypher
from rulewheel_projections.graph.cypher_writes import (
    BROKEN_BY,
    FIGURES,
    HERE,
    SEAL,
    delete_orphans,
    seal_of,
)


def write_figures(cypher: Cypher, rules: Iterable[RuleFigures], lessons: Mapping[str, str]) -> int:
    """Only where they differ from what is there. Returns how many rules that was."""
    wanted = {one.rule_id: _row(one, lessons.get(one.rule_id)) for one in rules}
    held = cypher.run(
        f"""MATCH (n:Rule {{{HERE}}}) WHERE n.awaited IS NULL AND n.id IS NOT NULL
        RETURN n.id, properties(n),
          [(n)-[r:{BROKEN_BY}]->(a) | [a.id, a.name, a.model, properties(r)]]"""
    )
    rows = []
    for id_, node, agents in held:
        own, theirs = wanted.get(id_, (dict.fromkeys(FIGURES), []))
        seal = seal_of(own, theirs)
        if not node.get(SEAL) == seal_of(node, agents) == seal:
            rows.append({"id": id_, "own": own | {SEAL: seal}, "agents": theirs})
    if rows:
        each = f"UNWIND $rows AS row MATCH (n:Rule {{{HERE}, id: row.id}})"
        released = cypher.run(
            f"{each}-[r:{BROKEN_BY}]->(a) DELETE r RETURN DISTINCT elementId(a)", rows=rows
        )
        cypher.run(
            f"""{each} SET n += row.own WITH n, row UNWIND row.agents AS agent
            MERGE (a:Agent {{{HERE}, id: agent[0]}}) SET a.name = agent[1], a.model = agent[2]
            CREATE (n)-[r:{BROKEN_BY}]->(a) SET r = agent[3]""",
            rows=rows,
        )
        delete_orphans(cypher, {element for (element,) in released})
    return len(rows)


def _row(rule: RuleFigures, lesson: str | None) -> tuple[dict[str, Any], list[list[Any]]]:
    values = rule.model_dump(mode="json") | {"lesson": lesson}
    agents = [
        [json.dumps(who), *who, one.model_dump(exclude={"agent", "model"})]
        for one in rule.broken_by
        for who in [(one.agent, one.model)]
    ]
    return {name: values[name] for name in FIGURES}, agents
