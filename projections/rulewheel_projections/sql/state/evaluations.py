"""How often each rule has run, counted by day.

A rule that passes adds no row. An evaluation has one, which names its **outcome**: the rules that
ran, and the result of each. Few outcomes differ, so each is stored once. Those rows tell a verdict
that has been counted from a new one, under whichever event it comes.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from heapq import merge
from itertools import groupby
from typing import Literal, NamedTuple

from sqlalchemy import case, delete, func, select

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Verdict, VerdictsRecorded
from rulewheel.ids import content_id
from rulewheel_projections.sql.database import take_lock
from rulewheel_projections.sql.schema import evaluation_days, evaluations, outcomes
from rulewheel_projections.sql.state.rows import Rows, among
from rulewheel_projections.sql.statements import insert_rows, one_of, upsert

TABLES = (evaluations, outcomes, evaluation_days)
Result = Literal["passed", "advised", "blocked"]
Outcome = frozenset[tuple[str, Result]]
# When each outcome of one evaluation was first seen.
_Seen = dict[Outcome, datetime]
_COUNTS = ("evaluations", "passed", "advised", "blocked")


class Results(NamedTuple):
    """An evaluation that is repeated with another result counts under both, so none ever falls."""

    passed: int
    advised: int
    blocked: int


class Activity(NamedTuple):
    lately: int = 0
    last: datetime | None = None


class Verdicts(Rows):
    """They need no rule to exist, so one that comes before its rule counts once that is known."""

    table = evaluation_days

    def counts(self, rule_ids: Sequence[str] | None = None) -> dict[str, int]:
        """By rule, its distinct evaluations."""
        own = evaluation_days.c
        query = self._select(own.rule_id, func.sum(own.evaluations)).group_by(own.rule_id)
        return {
            id_: int(sum_) for id_, sum_ in self._run(query.where(*among(own.rule_id, rule_ids)))
        }

    def results(self, rule_ids: Sequence[str] | None = None) -> dict[str, Results]:
        own = evaluation_days.c
        query = self._select(own.rule_id, *(func.sum(own[name]) for name in Results._fields))
        rows = self._run(query.where(*among(own.rule_id, rule_ids)).group_by(own.rule_id))
        return {id_: Results(*map(int, sums)) for id_, *sums in rows}

    def use(
        self, rule_ids: Sequence[str] | None, lately: datetime, until: datetime
    ) -> defaultdict[str, Activity]:
        """In whole days."""
        own = evaluation_days.c
        recent = func.sum(own.evaluations).filter(own.day >= _day(lately))
        query = self._select(own.rule_id, recent, func.max(own.last_seen)).group_by(own.rule_id)
        rows = self._run(query.where(own.day <= _day(until), *among(own.rule_id, rule_ids)))
        used = {id_: Activity(int(count or 0), min(last, until)) for id_, count, last in rows}
        return defaultdict(Activity, used)

    def each(self) -> Iterator[tuple[str, str]]:
        """Every rule with each of its evaluations, in order."""
        query = select(evaluations.c.outcome_id, evaluations.c.id).filter_by(project=self._project)
        ids_of, lists_of = defaultdict(list), defaultdict(list)
        for outcome_id, id_ in self._run(query.order_by(evaluations.c.id)):
            ids_of[outcome_id].append(id_)
        for outcome_id, outcome in self._outcomes(ids_of).items():
            for rule_id, _ in outcome:
                lists_of[rule_id].append(ids_of[outcome_id])
        for rule_id in sorted(lists_of):
            yield from ((rule_id, id_) for id_, _ in groupby(merge(*lists_of[rule_id])))

    def add(self, events: Iterable[Event[VerdictsRecorded]]) -> None:
        """Writers take turns from here to their commit, so it should come last."""
        if not (sighted := list(_sightings(events))):
            return
        take_lock(self._connection, f"counts {self._project}")
        before = self._held({id_ for id_, _, _ in sighted})
        after = {id_: dict(seen) for id_, seen in before.items()}
        latest: dict[tuple[Outcome, date], datetime] = {}
        for id_, outcome, time in sighted:
            seen, when = after.setdefault(id_, {}), (outcome, _day(time))
            seen[outcome] = min(time, seen.get(outcome, time))
            latest[when] = max(time, latest.get(when, time))
        changed = {id_: seen for id_, seen in after.items() if seen != before.get(id_)}
        self._hold(changed)
        counts = _counted(changed.values())
        counts.subtract(_counted(before.get(id_, {}) for id_ in changed))
        self._raise(counts, latest)

    def clear(self) -> None:
        for table in TABLES:
            self._run(delete(table).filter_by(project=self._project))

    def _held(self, ids: Collection[str]) -> dict[str, _Seen]:
        query = select(evaluations).filter_by(project=self._project)
        rows = self._run(query.where(one_of(self._connection, evaluations.c.id, ids))).all()
        named = self._outcomes({row.outcome_id for row in rows})
        held: dict[str, _Seen] = {}
        for row in rows:
            held.setdefault(row.id, {})[named[row.outcome_id]] = row.first_seen
        return held

    def _outcomes(self, ids: Collection[str]) -> dict[str, Outcome]:
        query = select(outcomes.c.id, outcomes.c.body).filter_by(project=self._project)
        query = query.where(one_of(self._connection, outcomes.c.id, ids))
        rows = self._run(query) if ids else ()
        return {id_: frozenset(map(tuple, json.loads(body))) for id_, body in rows}

    def _hold(self, changed: dict[str, _Seen]) -> None:
        distinct = {outcome for seen in changed.values() for outcome in seen}
        bodies = {one: json.dumps(sorted(one), separators=(",", ":")) for one in distinct}
        ids = {outcome: content_id(body) for outcome, body in bodies.items()}
        named = [(self._project, ids[outcome], body) for outcome, body in bodies.items()]
        insert_rows(self._connection, outcomes, tuple(outcomes.c.keys()), named)
        rows = [
            (self._project, id_, ids[outcome], time)
            for id_, seen in changed.items()
            for outcome, time in seen.items()
        ]
        columns = tuple(evaluations.c.keys())
        insert_rows(self._connection, evaluations, columns, rows, keep_least="first_seen")

    def _raise(
        self, counts: Counter[tuple[str, date, str]], latest: dict[tuple[Outcome, date], datetime]
    ) -> None:
        last: dict[tuple[str, date], datetime] = {}
        for (outcome, day), time in latest.items():
            for rule_id, _ in outcome:
                last[rule_id, day] = max(time, last.get((rule_id, day), time))
        # A count may move to an earlier day, from one that these events do not touch.
        for rule_id, day, _ in counts:
            last.setdefault((rule_id, day), datetime(day.year, day.month, day.day, tzinfo=UTC))
        rows = [
            {"project": self._project, "rule_id": rule_id, "day": day, "last_seen": time}
            | {name: counts[rule_id, day, name] for name in _COUNTS}
            for (rule_id, day), time in last.items()
        ]
        insert = upsert(self._connection, evaluation_days)
        old, new = evaluation_days.c, insert.excluded
        later = case((new.last_seen > old.last_seen, new.last_seen), else_=old.last_seen)
        sums = {name: old[name] + new[name] for name in _COUNTS} | {"last_seen": later}
        keys = list(evaluation_days.primary_key)
        self._connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=sums), rows)


def _sightings(
    events: Iterable[Event[VerdictsRecorded]],
) -> Iterator[tuple[str, Outcome, datetime]]:
    for event in events:
        results = defaultdict(list)
        for verdict in event.data.verdicts:
            results[verdict.evaluation_id].append((verdict.rule_id, _result_of(verdict)))
        yield from ((id_, frozenset(own), event.time) for id_, own in results.items())


def _result_of(verdict: Verdict) -> Result:
    if not (standing := [one for one in verdict.findings if not one.suppressed]):
        return "passed"
    blocks = (not one.shadow if one.blocking is None else one.blocking for one in standing)
    return "blocked" if any(blocks) else "advised"


def _counted(evaluated: Iterable[_Seen]) -> Counter[tuple[str, date, str]]:
    """By rule, day and count. A verdict belongs to the day on which it was first seen."""
    counts: Counter[tuple[str, date, str]] = Counter()
    alike = Counter(frozenset((one, _day(at)) for one, at in seen.items()) for seen in evaluated)
    for sightings, times in alike.items():
        first: dict[tuple[str, str], date] = {}
        for outcome, day in sorted(sightings, key=lambda one: one[1]):
            for rule_id, result in outcome:
                first.setdefault((rule_id, "evaluations"), day)
                first.setdefault((rule_id, result), day)
        for (rule_id, name), day in first.items():
            counts[rule_id, day, name] += times
    return counts


def _day(moment: datetime) -> date:
    return moment.astimezone(UTC).date()
