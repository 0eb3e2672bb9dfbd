"""Findings, and the judgement that stands on each."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Row, Select, and_, func, select, tuple_

from rulewheel.checks.snippets import Snippet
from rulewheel.domain.judgements import Basis, Judged
from rulewheel.events.decisions import FindingJudged
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import FindingsObserved, VerdictsRecorded
from rulewheel.measures.standing import Evidence
from rulewheel_projections.sql.schema import findings, observations, rules, snippets
from rulewheel_projections.sql.state.observations import (
    is_a_persons,
    is_of_the_finding,
    judges,
    lasting,
    passing,
    seen,
    stands,
)
from rulewheel_projections.sql.state.rows import among
from rulewheel_projections.sql.state.sightings import Sightings

_PATHS_IN_A_QUERY = 500
_ITS_SNIPPET = and_(
    *(snippets.c[name] == findings.c[name] for name in ("project", "path", "rule_id", "id")),
    snippets.c.repo == func.coalesce(findings.c.repo, ""),
)
_JUDGED = findings.outerjoin(observations, is_of_the_finding(observations) & stands())
_ALL = _JUDGED.outerjoin(snippets, _ITS_SNIPPET)
# The fields of a `StoredFinding`.
_DETAILS = (
    *findings.c["id", "rule_id", "first_seen", "repo", "path", "line"],
    snippets.c.body.label("snippet"),
    *observations.c["correct", "basis", "reason"],
    observations.c.actor.label("judged_by"),
    observations.c.first_seen.label("judged_at"),
    seen(Basis.CHALLENGED).limit(1).scalar_subquery().label("challenge"),
    seen(Basis.SHOWN).exists().label("shown"),
    seen(Basis.SHOWN_UNCOMMITTED).exists().label("shown_uncommitted"),
    seen(Basis.OBEYED).exists().label("obeyed"),
)


_HAS = {
    Judged.OPEN: observations.c.correct.is_(None),
    Judged.TRUE: observations.c.correct.is_(True),
    Judged.FALSE: observations.c.correct.is_(False),
    Judged.CHALLENGED: seen(Basis.CHALLENGED).exists() & observations.c.actor.is_(None),
}


@dataclass(frozen=True)
class StoredFinding:
    """As it was first seen. `correct` is None until it is judged."""

    id: str
    rule_id: str
    first_seen: datetime
    repo: str | None
    path: str
    line: int
    snippet: Snippet | None
    correct: bool | None
    basis: Basis | None
    judged_at: datetime | None
    judged_by: str | None
    reason: str | None
    challenge: str | None
    shown: bool
    shown_uncommitted: bool
    obeyed: bool


@dataclass(frozen=True)
class Tally:
    true: int = 0
    false: int = 0
    last_false: datetime | None = None


class Findings(Sightings):
    table = findings

    def add(
        self,
        recorded: Sequence[Event[VerdictsRecorded]],
        observed: Sequence[Event[FindingsObserved]],
    ) -> None:
        found = [(v, f, e.time) for e in recorded for v in e.data.verdicts for f in v.findings]
        self._keep_first(
            findings,
            (
                (v.rule_id, f.id, t, v.repo, f.path, f.line, v.conversation, v.agent, v.model)
                for v, f, t in found
            ),
        )
        code = (
            (v.repo or "", f.path, v.rule_id, f.id, time, json.dumps([f.snippet, f.snippet_line]))
            for v, f, time in found
            if f.snippet
        )
        self._keep_first(snippets, code)
        self._keep_first(observations, [*lasting(recorded), *passing(observed)])

    def judge(self, word: FindingJudged) -> None:
        key = word.rule_id, word.finding_id, f"person {word.command_id}"
        said = Basis.PERSON.value, word.correct, word.at, word.actor, word.reason
        self._keep_first(observations, [(*key, *said)])

    def tallies(
        self, rule_ids: Sequence[str] | None, until: datetime, since: datetime | None = None
    ) -> dict[str, Tally]:
        """With `since`, only of the findings that were first seen from then on."""
        correct, judged_at = observations.c["correct", "first_seen"]
        sums = func.count().filter(correct), func.count().filter(~correct)
        query = self._in_trial(rule_ids, until, *sums, func.max(judged_at).filter(~correct))
        query = query.where(findings.c.first_seen >= since) if since else query
        return {id_: Tally(*tally) for id_, *tally in self._run(query)}

    def outcomes(self, since: datetime | None, until: datetime) -> Counter[tuple[str, bool | None]]:
        """By rule and the judgement that stands, all that were first seen then, in any trial."""
        keys, first_seen = (findings.c.rule_id, observations.c.correct), findings.c.first_seen
        judged = findings.outerjoin(observations, is_of_the_finding(observations) & stands(until))
        query = self._select(*keys, func.count()).select_from(judged).group_by(*keys)
        query = query.where(first_seen.between(since, until) if since else first_seen <= until)
        return Counter({(id_, correct): count for id_, correct, count in self._run(query)})

    def true_by_agent(self, until: datetime) -> dict[str, Counter[tuple[str | None, str | None]]]:
        """By rule, the true findings that `tallies` counts, by agent and model."""
        maker = findings.c["agent", "model"]
        query = self._in_trial(None, until, *maker, func.count()).group_by(*maker)
        found: dict[str, Counter[tuple[str | None, str | None]]] = defaultdict(Counter)
        for row in self._run(query.where(observations.c.correct)):
            found[row.rule_id][row.agent, row.model] = row[-1]
        return found

    def evidence(self, rule_ids: Sequence[str] | None, until: datetime) -> dict[str, Evidence]:
        """By rule, the true findings of its trial that a person stands behind."""
        days = func.date(findings.c.first_seen), func.date(observations.c.first_seen)
        occasion = findings.c.conversation, *days
        query = self._in_trial(rule_ids, until, *occasion, func.count()).group_by(*occasion)
        rows = defaultdict(list)
        for rule_id, *row in self._run(query.where(observations.c.correct, is_a_persons())):
            rows[rule_id].append(row)
        return {rule_id: _evidence(own) for rule_id, own in rows.items()}

    def _in_trial(
        self, rule_ids: Sequence[str] | None, until: datetime, *columns: Any
    ) -> Select[Any]:
        """By rule, of the judgements that stand as of `until`, those made in its trial.

        A finding from before the trial, perhaps of another check, can only count against it.
        """
        rule_id, correct, judged_at = observations.c["rule_id", "correct", "first_seen"]
        query = select(rule_id, *columns).group_by(rule_id)
        return query.where(
            observations.c.project == self._project,
            *among(rule_id, rule_ids),
            stands(until),
            is_of_the_finding(observations),  # a judgement waits for its finding
            rules.c.project == self._project,
            rules.c.id == rule_id,
            judged_at >= rules.c.trial_since,
            ~correct | (findings.c.first_seen >= rules.c.trial_since),
        )

    def caught(self) -> dict[str, int]:
        """By rule, all that were ever judged true, and still are."""
        own = observations.c
        query = select(own.rule_id, func.count()).group_by(own.rule_id)
        rows = self._run(query.where(own.project == self._project, own.correct, stands()))
        return {row[0]: row[1] for row in rows}

    def overrides(self, rule_ids: Sequence[str] | None, until: datetime) -> dict[str, int]:
        """By rule, how often a person has let an agent past it in its trial."""
        own = observations.c
        query = select(own.rule_id, func.count()).group_by(own.rule_id)
        query = query.where(
            own.project == self._project,
            own.basis == Basis.OVERRIDDEN.value,
            *among(own.rule_id, rule_ids),
            rules.c.project == self._project,
            rules.c.id == own.rule_id,
            own.first_seen.between(rules.c.trial_since, until),
        )
        return {row[0]: row[1] for row in self._run(query)}

    def ever_judged(self) -> Counter[tuple[str, bool]]:
        """By rule and judgement, in any trial. One that was judged both ways counts under both."""
        rule_id, correct, finding_id = observations.c["rule_id", "correct", "finding_id"]
        query = select(rule_id, correct, func.count(finding_id.distinct())).where(
            observations.c.project == self._project,
            judges(observations, None),
            is_of_the_finding(observations),
        )
        rows = self._run(query.group_by(rule_id, correct))
        return Counter({(id_, is_true): count for id_, is_true, count in rows})

    def ever_overridden(self) -> Counter[str]:
        own = observations.c
        query = select(own.rule_id, func.count()).group_by(own.rule_id)
        query = query.where(own.project == self._project, own.basis == Basis.OVERRIDDEN.value)
        return Counter({row[0]: row[1] for row in self._run(query)})

    def challenged(self, rule_ids: Sequence[str] | None = None) -> dict[str, int]:
        """By rule, those that wait for a person."""
        own = observations.c
        asked, said = (
            select(own.rule_id, own.finding_id).where(
                own.project == self._project,
                own.basis == basis.value,
                *among(own.rule_id, rule_ids),
            )
            for basis in (Basis.CHALLENGED, Basis.PERSON)
        )
        return Counter(self._run(asked.except_(said)).scalars())

    def named(self, finding_id: str) -> list[StoredFinding]:
        """One for each rule that has a finding of this id."""
        return self._read(
            self._select(*_DETAILS).select_from(_ALL).where(findings.c.id == finding_id)
        )

    def newest(
        self, rule_id: str | None, status: Judged | None, limit: int | None, offset: int = 0
    ) -> list[StoredFinding]:
        keys, order = findings.c["rule_id", "id"], (findings.c.first_seen.desc(), findings.c.id)
        # The page first, or the details of every finding would be read and then sorted.
        page = self._having(rule_id, status, *keys).order_by(*order).limit(limit).offset(offset)
        query = self._select(*_DETAILS).select_from(_ALL).order_by(*order)
        return self._read(query.where(tuple_(*keys).in_(page.correlate(None))))

    def total(self, rule_id: str | None, status: Judged | None) -> int:
        return int(self._run(self._having(rule_id, status, func.count(findings.c.id))).scalar_one())

    def unsettled(self, repo: str | None, paths: Collection[str]) -> list[StoredFinding]:
        """Those that later code could still judge: in these files, or shown uncommitted."""
        correct, shown = observations.c.correct, seen(Basis.SHOWN_UNCOMMITTED).exists()
        unjudged, inferred = correct.is_(None), observations.c.actor.is_(None)
        query = self._select(*_DETAILS).select_from(_ALL)
        query = query.where(snippets.c.repo == (repo or ""), inferred)
        if len(paths) <= _PATHS_IN_A_QUERY:
            query = query.where(snippets.c.path.in_(list(paths)) | (shown & unjudged))
        return [one for one in self._read(query) if one.path in paths or one.shown_uncommitted]

    def _having(self, rule_id: str | None, status: Judged | None, *columns: Any) -> Select[Any]:
        query = self._select(*columns)
        query = query.select_from(_JUDGED).where(_HAS[status]) if status else query
        return query.where(findings.c.rule_id == rule_id) if rule_id else query

    def _read(self, query: Select[Any]) -> list[StoredFinding]:
        return [_stored(row) for row in self._run(query)]


def _evidence(rows: Sequence[Sequence[Any]]) -> Evidence:
    """A row is a conversation, the days of finding and of judging, and a count."""

    def days(some: Sequence[Sequence[Any]]) -> int:
        return max(len({row[side] for row in some}) for side in (1, 2))

    # Outside any conversation, as in a person's `check`, each day stands for one.
    conversations = len({row[0] for row in rows} - {None})
    outside = days([row for row in rows if row[0] is None])
    return Evidence(sum(row[3] for row in rows), conversations + outside, days(rows))


def _stored(row: Row[Any]) -> StoredFinding:
    fields = row._asdict()
    fields["snippet"] = Snippet(*json.loads(row.snippet)) if row.snippet else None
    fields["basis"] = Basis(row.basis) if row.basis else None
    return StoredFinding(**fields)
