"""What Neo4j should hold for a rule, a proposal or a correction: its node, and what leaves it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import select

from rulewheel.batches import batches
from rulewheel.domain.proposals import Proposal, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.domain.search import Kind
from rulewheel.learning.comparing.scope_overlap import excluded, included
from rulewheel_projections.graph.nodes import FOLDER, approved, grouped, of_edits, rules_among
from rulewheel_projections.projection import Record
from rulewheel_projections.sql.public_documents import shown
from rulewheel_projections.sql.schema import COUNTS_IN_REPORTS, corrections, edits, proposals
from rulewheel_projections.sql.state.documents import StampedDocument
from rulewheel_projections.sql.state.project import Project

# Its type, its target's label and id, and its properties.
Relationship = tuple[str, str, Any, Mapping[str, Any]]
Records = Iterator[tuple[str, Record]]
_IDS_AT_ONCE = 500


def record(properties: Mapping[str, Any], relationships: Iterable[Relationship]) -> Record:
    """One form for what is wanted and for what is found, so that the two can be compared."""
    listed = [[*head, _as_json(values)] for *head, values in relationships]
    ordered = sorted(listed, key=lambda one: json.dumps(one, sort_keys=True))
    return {"properties": _as_json(properties), "relationships": ordered}


def as_stored(properties: Mapping[str, Any]) -> dict[str, Any]:
    """A record's properties, with real times."""
    return {
        name: datetime.fromisoformat(value["time"]) if isinstance(value, dict) else value
        for name, value in properties.items()
    }


def records_of(state: Project, entries: Sequence[StampedDocument]) -> list[Record]:
    found: dict[tuple[Kind, str], Record] = {}
    readers = {Kind.RULE: _rules, Kind.PROPOSAL: _proposals, Kind.CORRECTION: _corrections}
    for kind, read in readers.items():
        ids = [entry.document.id for entry in entries if entry.document.kind is kind]
        for batch in batches(ids, _IDS_AT_ONCE):
            found |= {(kind, id_): one for id_, one in read(state, batch)}
    # A damaged state may lack a document's row. `reconcile` must still get as far as saying so.
    return [found.get(entry.key) or record({}, []) for entry in entries]


def _as_json(properties: Mapping[str, Any]) -> dict[str, Any]:
    """Neo4j stores no null."""
    return {
        name: {"time": value.astimezone(UTC).isoformat()} if isinstance(value, datetime) else value
        for name, value in properties.items()
        if value is not None
    }


def _rules(state: Project, ids: Sequence[str]) -> Records:
    pairs = approved(state, proposals.c.rule_id, proposals.c.id)
    behind = grouped(state, pairs.where(proposals.c.rule_id.in_(ids)))
    links: dict[str, list[Relationship]] = defaultdict(list)
    for link in state.links.leaving(ids):
        said = {"detected": link.detected, "actor": link.actor, "reason": link.reason}
        links[link.rule_id].append((link.relation.value, "Rule", link.target_id, said))
    for id_, rule in rules_among(state, ids).items():
        properties = _content(rule.content) | {
            "maturity_level": rule.maturity.value,
            "retired": rule.retired_at is not None,
            "revision": rule.revision,
            "approved_at": rule.approved_at,
            "revised_at": rule.revised_at,
        }
        relationships = [
            *links[id_],
            *_scopes(rule.content),
            *_to("DERIVES_FROM", "Proposal", *behind[id_]),
            *_to("APPROVED_BY", "Author", rule.approved_by),
        ]
        yield id_, record(properties, relationships)


def _proposals(state: Project, ids: Sequence[str]) -> Records:
    evidence = of_edits(state, edits.c.proposal_id, ids, edits.c.correction_id)
    query = select(proposals.c.body).where(proposals.c.project == state.name)
    for body in state.connection.execute(query.where(proposals.c.id.in_(ids))).scalars():
        proposal = Proposal.model_validate_json(body)
        properties = _content(proposal.draft.content) | {
            "status": proposal.status.value,
            "analysis_type": proposal.draft.analysis_type.value,
            "confidence": proposal.draft.confidence,
            "created_at": proposal.created_at,
            "reason": proposal.reason,
        }
        verb = "APPROVED_BY" if proposal.status is Status.APPROVED else "DISMISSED_BY"
        relationships = [
            *_scopes(proposal.draft.content),
            *_to("DERIVES_FROM", "Correction", *evidence[proposal.id]),
            *_to(verb, "Author", proposal.decided_by),
        ]
        yield proposal.id, record(properties, relationships)


def _corrections(state: Project, ids: Sequence[str]) -> Records:
    query = select(corrections, COUNTS_IN_REPORTS.label("counted"))
    query = query.where(corrections.c.project == state.name)
    rows = state.connection.execute(query.where(corrections.c.id.in_(ids))).all()
    paths = of_edits(state, edits.c.correction_id, ids, edits.c.path)
    folders = of_edits(state, edits.c.correction_id, ids, FOLDER)
    matched = {row.id: json.loads(row.matched_rule_ids or "[]") for row in rows}
    rules = rules_among(state, {id_ for some in matched.values() for id_ in some})
    for row in rows:
        properties = {
            "occurred_at": row.occurred_at,
            "analysis_type": row.analysis_type,
            "path": row.path or min(paths[row.id], default=None),
            "folders": folders[row.id],
            "agent": row.agent,
            "model": row.model,
            "team": row.team,
            "counted": bool(row.counted),
        }
        broken = [rules[id_] for id_ in matched[row.id] if id_ in rules]
        recurred = [rule.id for rule in broken if rule.approved_at < row.occurred_at]
        relationships = [
            *_to("IN", "Repository", row.repo),
            *_to("BY", "Author", row.author),
            *_to("RECURRENCE_OF", "Rule", *recurred),
        ]
        yield row.id, record(properties, relationships)


def _content(stored: RuleContent) -> dict[str, Any]:
    content = shown(stored)
    return {
        "statement": content.statement,
        "modality": content.modality.value,
        "severity": content.severity.value,
        "check": content.check.kind,
    }


def _scopes(content: RuleContent) -> list[Relationship]:
    return [
        *_to("APPLIES_TO", "Scope", *included(content.scope)),
        *_to("EXCLUDES", "Scope", *excluded(content.scope)),
    ]


def _to(type_: str, label: str, *ids: str | None) -> list[Relationship]:
    return [(type_, label, id_, {}) for id_ in dict.fromkeys(ids) if id_ is not None]
