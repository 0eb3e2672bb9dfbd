"""Rules."""

from bisect import insort
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, select

from rulewheel.domain.rules import Rule
from rulewheel_projections.sql.schema import bookmarks, rules
from rulewheel_projections.sql.state.rows import Rows
from rulewheel_projections.sql.statements import equal_to, put_rows, selecting

# A bookmark that gets a random value with each change, so that a process may keep what it read.
_STAMP = {"shelf": "rules", "key": "stamp"}
_STAMP_KEYS = ("project", *_STAMP)
_AGE = attrgetter("approved_at", "id")


class _Read(NamedTuple):
    """A project's rules, the oldest first, and the step that last changed each."""

    stamp: str | None
    every: dict[str, Rule]
    in_force: dict[str, Rule]
    steps: dict[str, int]

    @classmethod
    def of(cls, stamp: str | None, found: Iterable[Rule], steps: dict[str, int]) -> "_Read":
        every = {rule.id: rule for rule in sorted(found, key=_AGE)}
        in_force = {id_: rule for id_, rule in every.items() if not rule.retired_at}
        return cls(stamp, every, in_force, steps)

    def after(self, stamp: str, rule: Rule, step: int) -> "_Read":
        """Others may still be reading this one."""
        every, in_force = _replaced(self.every, rule), _replaced(self.in_force, rule)
        if rule.retired_at:
            del in_force[rule.id]
        return _Read(stamp, every, in_force, self.steps | {rule.id: step})


def _replaced(known: dict[str, Rule], rule: Rule) -> dict[str, Rule]:
    """Without sorting them again, which would slow each approval by all before it."""
    others = dict(known)
    others.pop(rule.id, None)
    items = list(others.items())
    insort(items, (rule.id, rule), key=lambda item: _AGE(item[1]))
    return dict(items)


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
        read = self._read()
        return dict(read.every if retired_too else read.in_force)

    def with_steps(self) -> list[tuple[Rule, int]]:
        """All, the oldest first, each with the step that last changed it."""
        read = self._read()
        return [(rule, read.steps[id_]) for id_, rule in read.every.items()]

    def put(self, rule: Rule, sequence: int, mirrored: bool = False) -> None:
        body = rule.model_copy(update={"mirrored": mirrored}).model_dump_json()
        self._put(
            {"id": rule.id},
            sequence=sequence,
            approved_at=rule.approved_at,
            trial_since=rule.trial_since,
            retired=rule.retired_at is not None,
            body=body,
        )
        read = (latest := _latest(self._project))[0]
        was_current, stamp = read.stamp and read.stamp == self._stamp(), self.restamp()
        if was_current:
            latest[0] = read.after(stamp, _parsed(body), sequence)

    def restamp(self) -> str:
        """Whatever changes the table must call it."""
        row = {"project": self._project, **_STAMP, "value": uuid4().hex}
        put_rows(self._connection, bookmarks, _STAMP_KEYS, row)
        return row["value"]

    def _read(self) -> _Read:
        stamp, latest = self._stamp(), _latest(self._project)
        if not stamp or (read := latest[0]).stamp != stamp:
            rows = self._run(self._select(*rules.c["id", "sequence", "body"])).all()
            steps = {id_: step or 0 for id_, step, _ in rows}
            latest[0] = read = _Read.of(stamp, (_parsed(body) for *_, body in rows), steps)
        return read

    def _stamp(self) -> str | None:
        its = equal_to(project=self._project, **_STAMP)
        stamp: str | None = self._connection.scalar(selecting(bookmarks, "value", _STAMP_KEYS), its)
        return stamp


class Approved(NamedTuple):
    project: str
    id: str
    retired: bool


def approved_rules(connection: Connection) -> list[Approved]:
    """Of all projects, the oldest first."""
    query = select(*rules.c[Approved._fields]).order_by(*rules.c["approved_at", "project", "id"])
    return [Approved(*row) for row in connection.execute(query)]


@lru_cache(maxsize=64)
def _latest(_project: str) -> list[_Read]:
    """A place for what this process last read."""
    return [_Read.of(None, (), {})]


@lru_cache(maxsize=16_384)
def _parsed(body: str) -> Rule:
    """When another process has changed the rules, most are still the same."""
    return Rule.model_validate_json(body)
