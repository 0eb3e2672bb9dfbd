"""What was caught: the findings that were judged true, and no others."""

from collections.abc import Iterator

from rulewheel_app.services.reports.summary.facts import Facts
from rulewheel_app.services.reports.summary.lines import Line
from rulewheel_app.services.reports.summary.wording import first_few, with_verb
from rulewheel_app.terminal import counted


def caught_lines(facts: Facts) -> Iterator[Line]:
    true, false = facts.caught, sum(one.lately.false for one in facts.rules)
    unjudged = sum(one.unjudged for one in facts.rules)
    if true or false:
        text = f"{with_verb(true, 'finding', 'was', 'were')} judged true, and {false:,} false."
        yield Line(text=text)
    elif not any(facts.findings.values()):
        when = "in this period" if facts.since else "yet"
        has_checks = any(one.rule.content.check.runs for one in facts.rules)
        why = "" if has_checks else " No rule in force has a check that could."
        yield Line(text=f"No rule has flagged anything {when}.{why}")
    best = sorted((one for one in facts.rules if one.lately.true), key=lambda r: -r.lately.true)
    lines = [
        one.line(
            f"It caught {counted(one.lately.true, 'mistake')}"
            + f", and {with_verb(one.lately.false, 'finding', 'was', 'were')} false"
            * bool(one.lately.false)
            + "."
        )
        for one in best
    ]
    yield from first_few(lines, "{} more rules caught the rest.")
    if unjudged:
        verbs = "is unjudged, and does", "are unjudged, and do"
        yield Line(text=f"{with_verb(unjudged, 'finding', *verbs)} not count as caught.")
    left = {
        "true": facts.findings[True] - true,
        "false": facts.findings[False] - false,
        "unjudged": facts.findings[None] - unjudged,
    }
    if counts := ", ".join(f"{count:,} {name}" for name, count in left.items() if count > 0):
        yield Line(
            text="Left out are the findings of packs and retired rules, and those from before a "
            f"rule's record last began again: {counts}."
        )
