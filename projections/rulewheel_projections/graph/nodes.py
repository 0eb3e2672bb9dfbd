"""What the SQL graph and the records for Neo4j both read from the state."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Select, case, func, select

from rulewheel.domain.proposals import Status
from rulewheel.domain.rules import Rule
from rulewheel_projections.sql.schema import edits, proposals, rules
from rulewheel_projections.sql.state.project import Project

# Trimming every character but the slash drops the file's name, on SQLite and Postgres alike.
_WITH_SLASH = func.rtrim(edits.c.path, func.replace(edits.c.path, "/", ""))
_PARENT = func.rtrim(_WITH_SLASH, "/")
# An edit's. Null if it has no path.
FOLDER: ColumnElement[str] = case((_PARENT == "", "."), else_=_PARENT)


def rules_among(state: Project, ids: Collection[str]) -> dict[str, Rule]:
    query = select(rules.c.id, rules.c.body).where(rules.c.project == state.name)
    rows = state.connection.execute(query.where(rules.c.id.in_(ids)))
    return {row.id: Rule.model_validate_json(row.body) for row in rows}


def approved(state: Project, *columns: Any) -> Select[*tuple[Any, ...]]:
    own = proposals.c.project == state.name
    return select(*columns).where(own, proposals.c.status == Status.APPROVED.value)


def of_edits(
    state: Project, by: ColumnElement[str], ids: Collection[str], value: ColumnElement[str]
) -> dict[str, list[str]]:
    """For each id, the distinct values among its edits, in order."""
    query = select(by, value).where(edits.c.project == state.name, by.in_(ids), value.is_not(None))
    return grouped(state, query)


def grouped(state: Project, pairs: Select[Any, Any]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = defaultdict(list)
    for key, value in sorted(set(map(tuple, state.connection.execute(pairs)))):
        groups[key].append(value)
    return groups
