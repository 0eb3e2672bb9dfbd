"""Trying one rule on a command or on some steps. Nothing is run, and nothing is recorded."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from rulewheel.checks.conduct.conduct_check import ConductCheck
from rulewheel.checks.conduct.episodes import steps_of
from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.values import Value
from rulewheel.errors import WrongCallError
from rulewheel.ids import id_among
from rulewheel_app.checking.sent_work import SentWork, scan_sent
from rulewheel_app.services.checking.resting_rules import paused_rules
from rulewheel_app.services.sync.rules_in_force import checks_in_force
from rulewheel_app.services.workspace import Workspace

Outcome = Literal["allowed", "unknown", "advised", "asked", "rewritten", "held", "denied"]


class Trial(Value):
    """`must` is what the rule's own episode expects."""

    steps: tuple[str, ...]
    outcome: Outcome
    why: str
    must: Literal["stop", "allow"] | None = None
    as_expected: bool = True


class Trials(Value):
    rule_id: str | None
    statement: str
    explanation: str
    paused: bool
    trials: tuple[Trial, ...]


def check_named(workspace: Workspace, folder: Path, prefix: str) -> ActiveCheck:
    """A rule's, or else a pending proposal's."""
    checks = {c.id: c for c in checks_in_force(workspace, folder, True, lambda _: None)}
    return checks[id_among(checks, prefix, "rule", workspace.project)]


def as_if_enforced(check: Check) -> ActiveCheck:
    check.validate()
    return ActiveCheck("", "", "", "MEDIUM", (), check, shadow=False, blocks=True)


def try_rule(
    workspace: Workspace | None, rule: ActiveCheck, episode: object, top: Path | None
) -> Trials:
    """With no episode, on its own ones. Those know of no scope and no repository."""
    check = rule.check
    if not check.runs:
        raise WrongCallError("this rule is guidance: agents are told it, and nothing checks it")
    if episode is not None:
        trials = [_trial(rule, SentWork(steps=episode).within(top))]
    elif not (trials := list(_own_trials(replace(rule, scope=())))):
        raise WrongCallError("this rule has no episodes of its own: give a command, or --episode")
    return Trials(
        rule_id=rule.id or None,
        statement=rule.statement,
        explanation=check.explanation(),
        paused=bool(workspace and check.conduct() and paused_rules(workspace, top, [rule])),
        trials=tuple(trials),
    )


def _own_trials(rule: ActiveCheck) -> Iterator[Trial]:
    if isinstance(check := rule.check, ConductCheck):
        for must, episodes in (("stop", check.stops), ("allow", check.allows)):
            for episode in episodes:
                trial = _trial(rule, SentWork(steps=episode))
                is_right = (trial.outcome in ("allowed", "unknown")) == (must == "allow")
                yield trial.model_copy(update={"must": must, "as_expected": is_right})


def _trial(rule: ActiveCheck, work: SentWork) -> Trial:
    scan, steps = scan_sent([rule], work, {}), steps_of(work.steps)
    outcome: Outcome = "allowed"
    if scan.findings:
        found = scan.findings[0]
        outcome = _outcome(found, finishes=not steps[-1])
        why = found.cure or f"It flags line {found.line} of {found.path}."
    elif scan.unjudged:
        outcome, why = "unknown", f"{scan.unjudged[0].said}."
    elif scan.evaluated:
        why = "The rule looks at such a step, and finds nothing against this one."
    else:
        why = "The rule is not about such a step."
    return Trial(steps=tuple(map(_in_words, steps)), outcome=outcome, why=why)


def _outcome(found: Finding, finishes: bool) -> Outcome:
    rule = found.check
    if rule.check.swap and found.fixable:
        return "rewritten"
    if rule.shadow or not rule.blocks:
        return "advised"
    return "asked" if found.asks else "held" if finishes else "denied"


def _in_words(step: dict[str, object]) -> str:
    if "run" in step:
        return f"{step['run']}{' (fails)' * bool(step.get('exit'))}"
    return json.dumps(step, ensure_ascii=False) if step else "finish"
