"""Rules."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import Connection, select

from rulewheel.domain.rules import Rule
from rulewheel_projections.sql.schema import rules
from rulewheel_projections.sql.state.rows import Rows


class Rules(Rows):
    table = rules

    def get(self, rule_id: str) -> Rule | None:
        body = self._value("body", id=rule_id)
        return Rule.model_validate_json(body) if body else None

    def named(self, prefix: str) -> Rule:
        rule = self.get(self.full_id(prefix))
        assert rule is not None
        return rule

    def lengthened(self, prefixes: Iterable[str]) -> dict[str, str]:
        """The full id for each that starts the id of exactly one rule."""
        wanted = set(prefixes)
        ids = self._column("id").all() if wanted else ()
        found = {one: [id_ for id_ in ids if id_.startswith(one)] for one in wanted}
        return {prefix: full[0] for prefix, full in found.items() if len(full) == 1}

    def any(self) -> bool:
        return self._run(self._select(rules.c.id).limit(1)).first() is not None

    def in_force(self, rule_id: str) -> Rule | None:
        rule = self.get(rule_id)
        return None if rule is None or rule.retired_at else rule

    def by_id(self, retired_too: bool = False) -> dict[str, Rule]:
        """Those in force, the oldest first."""
        query = self._select(rules.c.id, rules.c.body).order_by(rules.c.approved_at, rules.c.id)
        query = query if retired_too else query.where(~rules.c.retired)
        return {id_: _parsed(body) for id_, body in self._run(query).all()}

    def positions(self) -> dict[str, int]:
        """By rule, the step that last changed it."""
        return {id_: step or 0 for id_, step in self._run(self._select(*rules.c["id", "sequence"]))}

    def put(self, rule: Rule, sequence: int, mirrored: bool = False) -> None:
        rule = rule.model_copy(update={"mirrored": mirrored})
        self._put(
            {"id": rule.id},
            sequence=sequence,
            approved_at=rule.approved_at,
            trial_since=rule.trial_since,
            retired=rule.retired_at is not None,
            body=rule.model_dump_json(),
        )


class Approved(NamedTuple):
    project: str
    id: str
    retired: bool


def approved_rules(connection: Connection) -> list[Approved]:
    """Of all projects, the oldest first."""
    query = select(*rules.c[Approved._fields]).order_by(*rules.c["approved_at", "project", "id"])
    return [Approved(*row) for row in connection.execute(query)]


@lru_cache(maxsize=16_384)
def _parsed(body: str) -> Rule:
    """Every batch and most pages read all the rules, and few have changed since the last."""
    return Rule.model_validate_json(body)
