"""The what-if replay: the journal is decided twice, as things are and as they might be.

Comparing with the stored state would blame the change for all that an earlier release, earlier
settings or the repository had decided otherwise.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import TypeVar

from rulewheel.checks.written_scope import as_meant
from rulewheel.decisions.graduation import decide_maturity
from rulewheel.domain.clusters import Thresholds
from rulewheel.domain.rules import Maturity, Rule
from rulewheel.domain.values import Value, invalid_as
from rulewheel.errors import BadInputError, NotFoundError, WrongCallError
from rulewheel.events.inputs import Changes
from rulewheel.learning.validity import validate_content, with_changes
from rulewheel.measures.standing import Bar, Standing
from rulewheel.publication.public_rule import public
from rulewheel_app.services.what_if.compare_findings import (
    finding_differences,
    past,
    stored_findings,
)
from rulewheel_app.services.what_if.compare_proposals import Resting, differences, proposals_in
from rulewheel_app.services.what_if.differences import (
    Differences,
    FindingDifferences,
    Material,
    MaturityDifference,
)
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import counted
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.context import Context, Progress
from rulewheel_streams.jobs.standings import standings_of
from rulewheel_streams.runners.rerun import rerun

V = TypeVar("V", bound=Value)
SETTINGS = (*Thresholds.model_fields, *Bar.model_fields)
_EVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class WhatIf:
    """`changes` are to the check or the scope of the rule that `rule_id` names."""

    settings: Mapping[str, str] = field(default_factory=dict)
    rule_id: str | None = None
    changes: Changes = field(default_factory=Changes)
    since: datetime | None = None


def replay_what_if(workspace: Workspace, what_if: WhatIf, progress: Progress) -> Differences:
    if unknown := sorted(what_if.settings.keys() - SETTINGS):
        raise WrongCallError(f"a replay cannot vary {unknown[0]!r}, only {', '.join(SETTINGS)}")
    notes, since, now = list[str](), what_if.since, workspace.deployment.clock()
    today = replace(workspace.deployment.context, notify=notes.append, clock=lambda: now)
    other = replace(
        today,
        thresholds=_with(today.thresholds, what_if.settings),
        bar=_with(today.bar, what_if.settings),
    )
    with workspace.reading() as real:
        if not (real.corrections.total() or real.proposals.count(None)):
            raise NotFoundError(f"project {workspace.project} has nothing here to replay")
        rule = real.rules.named(what_if.rule_id) if what_if.rule_id else None
        alter = _alteration(rule, what_if.changes, notes)

        def outcome(
            context: Context, how: Callable[[Rule], Rule]
        ) -> tuple[list[Resting], set[str]]:
            with rerun(real, context, how, since, progress) as state:
                return proposals_in(state), set(state.rules.by_id(retired_too=True))

        (before, had), (after, has) = outcome(today, lambda same: same), outcome(other, alter)
        findings = FindingDifferences()
        if rule and rule.id not in had - has:
            findings, looked_at = finding_differences(real, rule, alter(rule), since)
            use = real.verdicts.use([rule.id], since or _EVER, now)[rule.id]
            notes.append(_unseen(looked_at, use.lately))
        unruled = [
            past(one, "its rule would not have been approved")
            for rule_id in sorted(had - has)
            for one in stored_findings(real, rule_id, since)
        ]
        findings = findings.model_copy(update={"gone": (*findings.gone, *unruled)})
        maturities = tuple(_maturities(real, now, today.bar, other.bar))
        if astray := len(differences(proposals_in(real), before)):
            notes.append(
                f"Even with nothing changed, the replay differs from what is stored in "
                f"{counted(astray, 'proposal')}, as it does after an upgrade or a change of "
                "settings. That is not counted as a difference."
            )
    proposals = tuple(differences(before, after))
    return Differences(
        differs=bool(proposals or findings.gone or findings.new or maturities),
        proposals=proposals,
        findings=findings,
        maturities=maturities,
        notes=tuple(dict.fromkeys(notes)),
    )


def _with(values: V, settings: Mapping[str, str]) -> V:
    own = {name: value for name, value in settings.items() if name in type(values).model_fields}
    with invalid_as(WrongCallError, "--set is wrong: "):
        return type(values).model_validate(values.model_dump() | own)


def _alteration(rule: Rule | None, changes: Changes, notes: list[str]) -> Callable[[Rule], Rule]:
    """It changes every revision of that rule, and no other rule."""
    given = changes.given()
    if rule:
        try:
            content = with_changes(rule.content, given)
            given = {name: getattr(content, name) for name in given}
        except BadInputError as error:
            given |= {"scope": as_meant(changes.scope)} if changes.scope else {}
            validate_content(rule.content.model_copy(update=given))
            notes.append(f"`rules edit` would refuse this change: {error}.")

    def alter(one: Rule) -> Rule:
        if rule is None or one.id != rule.id:
            return one
        return one.model_copy(update={"content": one.content.model_copy(update=given)})

    return alter


def _unseen(looked_at: Counter[Material], evaluations: int) -> str:
    nouns: dict[Material, str] = {
        "diff": "diff",
        "snippet": "snippet",
        "command": "command",
        "accepted_code": "corrected file",
    }
    seen = ", ".join(counted(looked_at[material], noun) for material, noun in nouns.items())
    return (
        f"New findings were looked for in what is stored: {seen}. The rule had "
        f"{counted(evaluations, 'evaluation')}, and whatever else they saw is not stored."
    )


def _maturities(state: Project, now: datetime, old: Bar, new: Bar) -> Iterator[MaturityDifference]:
    def reached(standing: Standing, bar: Bar) -> Maturity:
        moves = decide_maturity(standing, bar)
        return moves[-1].maturity if moves else standing.rule.maturity

    for standing in standings_of(state, now):
        before, after = reached(standing, old), reached(standing, new)
        if before is not after:
            rule, statement = standing.rule, public(standing.rule.content).statement
            yield MaturityDifference(
                rule_id=rule.id, statement=statement, before=before, after=after
            )
