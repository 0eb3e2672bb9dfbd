"""Which mistakes stopped, and how sure that is."""

from collections import Counter
from collections.abc import Iterator

from rulewheel.measures.effect import Effect, Trend
from rulewheel_app.services.reports.summary.facts import Facts, RuleFacts
from rulewheel_app.services.reports.summary.lines import Line
from rulewheel_app.services.reports.summary.wording import first_few, times
from rulewheel_app.terminal import counted


def having(facts: Facts, trend: Trend) -> list[RuleFacts]:
    """The one whose interval ends lowest is first."""
    found = (one for one in facts.rules if one.report.effect.trend is trend)
    return sorted(found, key=lambda one: (one.report.effect.interval or (0, 0))[1])


def came_back(facts: Facts) -> list[RuleFacts]:
    """The most often corrected first."""
    found = (one for one in facts.rules if one.report.recurrences)
    return sorted(found, key=lambda one: -len(one.report.recurrences))


def stopped_lines(facts: Facts) -> Iterator[Line]:
    fell, rose = having(facts, Trend.FELL), having(facts, Trend.ROSE)[::-1]
    if not fell:
        yield Line(text="No mistake is yet shown to have become rarer.")
    yield from first_few([*map(_changed, fell)], "The mistakes of {} more rules became rarer.")
    yield from first_few([*map(_changed, rose)], "The mistakes of {} more rules became commoner.")
    recurring = [
        one.line(
            f"The mistake came back: it was corrected {times(len(one.report.recurrences))} "
            f"since {one.report.revised_at:%Y-%m-%d}."
        )
        for one in came_back(facts)
        if one.report.effect.trend not in (Trend.FELL, Trend.ROSE)
    ]
    yield from first_few(recurring, "The mistakes of {} more rules came back.")
    if unclear := len(having(facts, Trend.NO_CLEAR_CHANGE)):
        yield Line(
            text=f"For {counted(unclear, 'rule')} there is no clear change: the 95% interval "
            "allows both a fall and a rise."
        )
    for why, count in Counter(map(_lack, having(facts, Trend.TOO_LITTLE_DATA))).most_common():
        yield Line(text=f"Too little data for {counted(count, 'rule')}: {why}.")
    if fell:
        yield Line(
            text="A fall is evidence, and no proof: rules are made after a burst of mistakes, "
            "and bursts also end by themselves."
        )


def _changed(one: RuleFacts) -> Line:
    effect = one.report.effect
    if effect.trend is Trend.ROSE:
        verdict = "The mistake became commoner."
    elif effect.after.corrections:
        verdict = "The mistake became rarer, but has not stopped."
    else:
        verdict = "The mistake has not been seen since."
    stale = " Its sources have not been read lately." * one.unwatched
    return one.line(f"{verdict} {_comparison(effect)}{stale}")


def _comparison(effect: Effect) -> str:
    before, after, (low, high) = effect.before, effect.after, effect.interval or (0, 0)
    among = "in" if effect.unit == "tasks" else "beside"
    return (
        f"It was corrected {times(before.corrections)} {among} {before.activity:,} {effect.unit} "
        f"before the rule, and {times(after.corrections)} {among} {after.activity:,} after. "
        f"With 95% confidence, its rate is {low:.2f} to {high:.2f} times what it was."
    )


def _lack(one: RuleFacts) -> str:
    effect = one.report.effect
    if not effect.before.corrections and one.came_by_git:
        return 'taken in from git, with no "before" here to compare with'
    if not effect.before.corrections:
        return "no correction from the months before the approval to compare with"
    if one.report.last_active is None:
        return "never run, and never told to an agent"
    if effect.reason:
        return "the source that showed the mistake was not read both before and after"
    return "too few tasks or corrections so far, before or after the approval"
