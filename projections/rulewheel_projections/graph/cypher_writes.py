"""Writing nodes to Neo4j, and reading back what is really there.

Labels and relationship types cannot be parameters. They come from this package, never from data.
A node is `awaited` while a relationship names it and its own record has yet to come.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from rulewheel.domain.search import Kind
from rulewheel.ids import content_id
from rulewheel.measures.figures import RuleFigures
from rulewheel_projections.graph.connection import Cypher
from rulewheel_projections.graph.records import as_stored, record
from rulewheel_projections.projection import Key, Record, Update

# Those that own their outgoing relationships, and those that exist only while one names them.
OWNERS = ("Rule", "Proposal", "Correction")
SHARED = ("Scope", "Repository", "Author", "Agent")
HERE = "namespace: $namespace, project: $project"
_LABELS = {label.lower(): label for label in (*OWNERS, *SHARED)}
_PLACE = ("namespace", "project", "id")
# In the key of a node that has no usable id, before the server's own name for it.
_NAMELESS = "no id: "

# What `cypher_figures` keeps on a rule. A write of the rule's record leaves these alone.
BROKEN_BY, SEAL = "BROKEN_BY", "figures_seal"
FIGURES = (
    *(
        name
        for name in RuleFigures.model_fields
        if name not in ("rule_id", "statement", "kind", "broken_by")
    ),
    "lesson",
)

CONSTRAINTS = [
    "CREATE CONSTRAINT rulewheel_namespace IF NOT EXISTS "
    "FOR (n:RulewheelNamespace) REQUIRE n.namespace IS UNIQUE",
    "CREATE CONSTRAINT rulewheel_position IF NOT EXISTS "
    "FOR (n:RulewheelPosition) REQUIRE (n.namespace, n.project) IS UNIQUE",
    *(
        f"CREATE CONSTRAINT rulewheel_{kind} IF NOT EXISTS "
        f"FOR (n:{label}) REQUIRE (n.namespace, n.project, n.id) IS UNIQUE"
        for kind, label in _LABELS.items()
    ),
]


def write(cypher: Cypher, updates: Sequence[Update]) -> None:
    latest: dict[str, dict[str, Any]] = defaultdict(dict)
    for update in updates:
        kind, id_ = update.key
        latest[_LABELS[kind]][id_] = update.record
    released: set[str] = set()
    for label, records in latest.items():
        released |= _release(cypher, label, records)
        _delete(cypher, label, [id_ for id_, one in records.items() if one is None])
        _put(cypher, label, {id_: one for id_, one in records.items() if one})
    for label, records in latest.items():
        _relate(cypher, label, {id_: one for id_, one in records.items() if one})
    delete_orphans(cypher, released)


def seal_of(node: Mapping[str, Any], agents: Sequence[Any]) -> str | None:
    """Of a rule's figures, if it has any. It tells those that someone changed from old ones."""
    own = _properties({name: node[name] for name in FIGURES if node.get(name) is not None})
    theirs = sorted(json.dumps(one, sort_keys=True, default=repr) for one in agents)
    return (
        content_id(json.dumps(own, sort_keys=True, default=repr), theirs) if own or theirs else None
    )


def delete_orphans(cypher: Cypher, released: set[str]) -> None:
    if released:
        cypher.run(
            f"""UNWIND $elements AS element
            MATCH (n {{{HERE}}}) WHERE elementId(n) = element
              AND (n:{"|".join(SHARED)} OR n.awaited) AND NOT EXISTS {{ (n)<--() }}
            DETACH DELETE n""",
            elements=list(released),
        )


def scan(cypher: Cypher) -> Iterator[tuple[Key, Record]]:
    for label in OWNERS:
        rows = cypher.stream(
            f"""MATCH (n:{label} {{{HERE}}}) WHERE n.awaited IS NULL OR NOT EXISTS {{ (n)<--() }}
            RETURN elementId(n), properties(n),
              [(n)-[r]->(m) WHERE NOT (n:Rule AND r:{BROKEN_BY})
                | [type(r), labels(m), m {{.namespace, .project, .id}}, properties(r)]],
              [(n)-[r:{BROKEN_BY}]->(a) | [a.id, a.name, a.model, properties(r)]]
            """
        )
        for element, node, leaving, agents in rows:
            relationships = [
                (type_, _label_of(labels, target, node), _plain(target["id"]), _properties(said))
                for type_, labels, target, said in leaving
            ]
            is_sound = label == "Rule" and node.get(SEAL) == seal_of(node, agents)
            apart = (*_PLACE, *FIGURES, SEAL) if is_sound else _PLACE
            own = {name: value for name, value in node.items() if name not in apart}
            key = Kind(label.lower()), _id_of(element, node.get("id"))
            yield key, record(_properties(own), relationships)
    for label in SHARED:
        orphans = cypher.run(
            f"""MATCH (n:{label} {{{HERE}}}) WHERE NOT EXISTS {{ (n)<--() }}
            RETURN elementId(n), n.id"""
        )
        for element, id_ in orphans:
            # No document has such a kind, so it is reported as extra, and comes back to be deleted.
            yield cast("Key", (label.lower(), _id_of(element, id_))), record({}, [])


def projects(cypher: Cypher) -> list[str]:
    labels = "|".join(_LABELS.values())
    rows = cypher.run(f"MATCH (n:{labels} {{namespace: $namespace}}) RETURN DISTINCT n.project")
    return sorted(name for (name,) in rows if isinstance(name, str))


def _release(cypher: Cypher, label: str, records: Mapping[str, Any]) -> set[str]:
    """Delete what leaves these nodes. Returns the targets, which may now be orphans."""
    rows = cypher.run(
        f"""UNWIND $ids AS id MATCH (:{label} {{{HERE}, id: id}})-[r]->(m)
        WHERE NOT (r:{BROKEN_BY} AND id IN $staying)
        DELETE r RETURN DISTINCT elementId(m)""",
        ids=list(records),
        staying=[id_ for id_, one in records.items() if one and label == "Rule"],
    )
    return {element for (element,) in rows}


def _delete(cypher: Cypher, label: str, ids: list[str]) -> None:
    if ids:
        cypher.run(
            f"UNWIND $ids AS id MATCH (n:{label} {{{HERE}, id: id}}) DETACH DELETE n", ids=ids
        )
    if elements := [id_.removeprefix(_NAMELESS) for id_ in ids if id_.startswith(_NAMELESS)]:
        cypher.run(
            f"MATCH (n:{label} {{{HERE}}}) WHERE elementId(n) IN $elements DETACH DELETE n",
            elements=elements,
        )


def _put(cypher: Cypher, label: str, records: Mapping[str, Any]) -> None:
    kept = "".join(f", {name}: n.{name}" for name in (*FIGURES, SEAL)) * (label == "Rule")
    if records:
        cypher.run(
            f"""UNWIND $rows AS row MERGE (n:{label} {{{HERE}, id: row.id}})
            WITH n, row, row.properties AS properties
            WITH n, properties {{.*, {HERE}, id: row.id{kept}}} AS whole SET n = whole""",
            rows=[
                {"id": id_, "properties": as_stored(one["properties"])}
                for id_, one in records.items()
            ],
        )


def _relate(cypher: Cypher, label: str, records: Mapping[str, Any]) -> None:
    batches = defaultdict(list)
    for id_, one in records.items():
        for type_, target_label, target, properties in one["relationships"]:
            batches[type_, target_label].append([id_, target, properties])
    for (type_, target_label), rows in batches.items():
        awaited = "ON CREATE SET m.awaited = true" if target_label in OWNERS else ""
        cypher.run(
            f"""UNWIND $rows AS row MATCH (n:{label} {{{HERE}, id: row[0]}})
            MERGE (m:{target_label} {{{HERE}, id: row[1]}}) {awaited}
            CREATE (n)-[r:{type_}]->(m) SET r = row[2]""",
            rows=rows,
        )


def _id_of(element: str, id_: object) -> str:
    return id_ if isinstance(id_, str) else _NAMELESS + element


def _label_of(labels: Sequence[str], target: Mapping[str, Any], source: Mapping[str, Any]) -> str:
    """Empty for a node that is not this project's. Labels that others add are theirs."""
    local = all(target[name] == source[name] for name in ("namespace", "project"))
    return ":".join(label for label in _LABELS.values() if local and label in labels)


def _properties(found: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _time(value) or _plain(value) for name, value in found.items()}


def _time(value: Any) -> datetime | None:
    native = value.to_native() if hasattr(value, "to_native") else None
    return native if isinstance(native, datetime) and native.tzinfo else None


def _plain(value: object) -> object:
    """Someone may have stored a type that JSON lacks."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float) else [repr(value)]
