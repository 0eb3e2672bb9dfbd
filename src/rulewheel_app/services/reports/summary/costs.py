"""The rules that may cost more than they give, each with what to do about it."""

from collections.abc import Iterator
from typing import NamedTuple

from rulewheel.measures.standing import ACTIVITY_DAYS
from rulewheel_app.services.reports.summary.facts import Facts, RuleFacts
from rulewheel_app.services.reports.summary.lines import Line
from rulewheel_app.services.reports.summary.wording import first_few, times
from rulewheel_app.terminal import counted

_READ_FALSE = "findings list --rule {} --status false", "?status=false#findings"
NONE_USED = Line(
    text="No rule has been run or told to an agent lately. See whether the hooks work.",
    command="rulewheel doctor",
)


class Cost(NamedTuple):
    line: Line
    step: Line


def costs_of(facts: Facts) -> dict[str, list[Cost]]:
    """By kind, the worst first. The key words how many more there are of that kind."""
    worst = sorted(facts.rules, key=lambda r: -r.report.false_findings - r.false_before)
    return {
        "{} more rules are often wrong or overridden.": [*filter(None, map(_wrong, worst))],
        "{} more pairs of rules conflict.": [_conflict(*pair) for pair in facts.conflicts],
        "{} more rules are paused.": [*filter(None, (_paused(one, facts) for one in worst))],
        "{} more rules are unused.": [*filter(None, (_unused(one, facts) for one in worst))],
    }


def cost_lines(facts: Facts) -> Iterator[Line]:
    costs = costs_of(facts)
    for rest, found in costs.items():
        yield from first_few([one.line for one in found], rest)
    if not any(costs.values()):
        judged = any(one.report.false_positive_rate is not None for one in facts.rules)
        caveat = "" if judged else " With no judged finding, their accuracy is unknown."
        yield Line(text=f"None, as far as the data shows.{caveat}")


def _wrong(one: RuleFacts) -> Cost | None:
    report, rule = one.report, one.rule
    true, false = report.true_findings, report.false_findings
    if one.has("noisy") or report.overrides > true:
        judged, verb = counted(true + false, "judged finding"), "was" if false == 1 else "were"
        said = [f"{false:,} of its {judged} {verb} false."] * bool(false)
        said += [f"People let an agent past it {times(report.overrides)}."] * bool(report.overrides)
        said += ["It blocks work."] * rule.blocks
    elif rule.shadow and rule.matured_at and one.false_before > true:
        said = [
            f"It went back to shadow on {rule.matured_at:%Y-%m-%d}, and had "
            f"{counted(one.false_before, 'false finding')} before that."
        ]
    else:
        return None
    step = one.step("Read its false findings, then narrow the rule or retire it.", *_READ_FALSE)
    return Cost(one.line(" ".join(said)), step)


def _conflict(one: RuleFacts, other: RuleFacts) -> Cost:
    both = one.name, other.name
    step = one.step("Retire one of the two, or narrow its scope.", "graph conflicts")
    line = Line(text="These conflict: an agent cannot follow both.", rules=both)
    return Cost(line, step.model_copy(update={"rules": both}))


def _paused(one: RuleFacts, facts: Facts) -> Cost | None:
    until = one.rule.paused_until
    if not until or until <= facts.at:
        return None
    line = one.line(f"It is paused for everyone until {until:%Y-%m-%d %H:%M} UTC.")
    step = one.step("Resume it once the reason for the pause is gone.", "rules resume {}")
    return Cost(line, step.model_copy(update={"page": None}))  # the console cannot resume


def _unused(one: RuleFacts, facts: Facts) -> Cost | None:
    # A rule may have arrived today, and be busy on its author's machine.
    if not one.has("idle") or one.came_by_git:
        return None
    when = f"in {ACTIVITY_DAYS} days" if one.report.last_active else "since its approval"
    line = one.line(f"It has not been run or told to an agent {when}.")
    if facts.none_was_used:  # then the fault is hardly this rule's
        return Cost(line, NONE_USED)
    return Cost(line, one.step("See whether its scope is right, or retire it.", "rules show {}"))
