"""One hash of all that a project knows, whatever the route by which it came to know it."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Table, select

from rulewheel.events.identity import sent_id
from rulewheel_projections.sql import schema
from rulewheel_projections.sql.state.project import Project

# Left out: positions, versions, vectors, and whatever else depends on timing or batches.
_CONTENT: dict[Table, tuple[str, ...]] = {
    schema.corrections: (
        "occurred_at",
        "content_hash",
        "occasion",
        "window_days",
        "repo",
        "author",
        "analysis_type",
        "matched_rule_ids",
    ),
    schema.edits: ("correction_id", "cluster_id", "signature", "rule_id", "proposal_id", "settled"),
    schema.clusters: ("size",),
    schema.proposals: ("body",),
    schema.rules: ("body",),
    schema.links: ("actor", "reason"),
    schema.evaluations: (),
    schema.findings: (),
    schema.observations: ("basis", "correct", "actor", "by_person"),
    schema.deliveries: (),
    schema.changes: (),
    schema.activity: ("type", "body"),
}


# A last column that came with a later release counts only once it is set, so digests stay equal.
_GROWN = (schema.observations,)


def digest(project: Project) -> str:
    hashed = hashlib.sha256()
    for table in _CONTENT:
        hashed.update(table.name.encode())
        for whole in content_of(project, table):
            row = whole[:-1] if table in _GROWN and whole[-1] is None else whole
            # A report's sender is part of its key, and no part of its content.
            content = [sent_id(one) if isinstance(one, str) else one for one in row]
            hashed.update(json.dumps(content, default=str).encode())
    hashed.update("".join(sorted(project.directives.gone())).encode())
    return hashed.hexdigest()


def content_of(project: Project, table: Table) -> Iterator[tuple[Any, ...]]:
    if table is schema.evaluations:
        yield from project.verdicts.each()
        return
    keys = [column for column in table.primary_key if column.name != "project"]
    query = select(*keys, *(table.c[name] for name in _CONTENT[table]))
    query = query.where(table.c.project == project.name).order_by(*keys)
    yield from map(tuple, project.connection.execute(query.execution_options(yield_per=2000)))
