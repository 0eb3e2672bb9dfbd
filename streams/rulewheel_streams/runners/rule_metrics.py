"""Each rule's counters. They are read from the state, so no redelivery or restart moves them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.rules import Approved, approved_rules
from rulewheel_projections.sql.store import Store
from rulewheel_streams.jobs.standings import recurrence_counts

_FOR_EVER = datetime(9000, 1, 1, tzinfo=UTC)
_UNNAMED = ("", "")  # to Prometheus, an empty label is no label


class _Family(NamedTuple):
    """`series` gives the values of the further `labels` for each of a rule's counts."""

    name: str
    meaning: str
    labels: tuple[str, ...]
    series: dict[str, tuple[str, ...]]


_COUNTERS = (
    _Family(
        "rulewheel_rule_evaluations",
        "Distinct evaluations, by result and by what the rule did.",
        ("result", "action"),
        {
            "passed": ("passed", "none"),
            "advised": ("flagged", "advised"),
            "blocked": ("flagged", "blocked"),
        },
    ),
    _Family(
        "rulewheel_rule_judgements",
        "Findings that were judged true, or false.",
        ("judgement",),
        {"true": ("true",), "false": ("false",)},
    ),
    _Family("rulewheel_rule_overrides", "Times a person let an agent past.", (), {"overrides": ()}),
    _Family("rulewheel_rule_recurrences", "Corrections after approval.", (), {"recurrences": ()}),
)


# By project and rule.
RuleCounts = dict[tuple[str, str], Counter[str]]


class RuleCounter:
    """Only approved rules count, so no producer can add a series.

    The `limit` oldest are named, retired ones too. A rule that left the sum of the others would
    make that counter fall.
    """

    def __init__(self, store: Store, limit: int) -> None:
        self._store = store
        self._limit = limit
        self._recurrences: dict[str, tuple[int, dict[str, int]]] = {}

    def read(self) -> RuleCounts:
        counts: RuleCounts = defaultdict(Counter)
        with self._store.database.reading() as connection:
            rules = approved_rules(connection)
            named, by_project = set(rules[: self._limit]), defaultdict(list)
            for rule in rules:
                by_project[rule.project].append(rule)
            for project, own in by_project.items():
                for rule, its in self._of_project(Project(connection, project), own):
                    counts[(project, rule.id) if rule in named else _UNNAMED].update(its)
        return dict(counts)

    def _of_project(
        self, state: Project, rules: Sequence[Approved]
    ) -> Iterator[tuple[Approved, dict[str, int]]]:
        results, judged = state.verdicts.results(), state.findings.ever_judged()
        overrides, recurrences = state.findings.ever_overridden(), self._recurrences_in(state)
        for rule in rules:
            its = {
                "true": judged[rule.id, True],
                "false": judged[rule.id, False],
                "overrides": overrides[rule.id],
                "recurrences": recurrences.get(rule.id, 0),
                "in force": int(not rule.retired),
            }
            yield rule, its | (results[rule.id]._asdict() if rule.id in results else {})

    def _recurrences_in(self, state: Project) -> dict[str, int]:
        """Only a step changes them."""
        step, known = state.steps.last(), self._recurrences.get(state.name)
        if not known or known[0] != step:
            known = self._recurrences[state.name] = step, recurrence_counts(state, _FOR_EVER)
        return known[1]


def rule_metrics(read: RuleCounts, shown: Container[str] | None) -> Iterator[Metric]:
    """Projects that are not `shown` join the unnamed, so every caller gets the same totals."""
    counts: RuleCounts = {_UNNAMED: Counter()}
    for (project, rule), its in read.items():
        place = (project, rule) if shown is None or project in shown else _UNNAMED
        counts.setdefault(place, Counter()).update(its)
    for one in _COUNTERS:
        family = CounterMetricFamily(one.name, one.meaning, labels=["project", "rule", *one.labels])
        for place, its in counts.items():
            for name, values in one.series.items():
                family.add_metric([*place, *values], its[name])
        yield family
    in_force = GaugeMetricFamily(
        "rulewheel_rule_in_force", "0 once it is retired.", labels=["project", "rule"]
    )
    for place, its in counts.items():
        in_force.add_metric(place, its["in force"])
    yield in_force
