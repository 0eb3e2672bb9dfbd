"""The commands of `rulewheel graph` that answer the analysts' questions."""

import typer

from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, inert, percent, print_items, print_list, say


def wrong(context: typer.Context, as_json: AsJson = False) -> None:
    """List the rules with the most false findings."""
    from rulewheel.measures.figures import most_often_wrong
    from rulewheel_app.services.reports.analyses import rule_figures

    print_list(
        most_often_wrong(rule_figures(session_of(context).workspace)),
        as_json,
        "ID, FALSE, TRUE, RATE, OVERRIDES, RULE",
        lambda r: (
            *(r.rule_id[:SHORT_ID], r.false_findings, r.true_findings),
            *(percent(r.false_positive_rate), r.overrides, r.statement),
        ),
        "No rule in force has a false finding in its trial.",
    )


def agents(context: typer.Context, as_json: AsJson = False) -> None:
    """List the agents and models that most often repeat a mistake that has a rule."""
    from rulewheel.measures.figures import repeaters
    from rulewheel_app.services.reports.analyses import rule_figures

    print_list(
        repeaters(rule_figures(session_of(context).workspace)),
        as_json,
        "RECURRENCES, TRUE FINDINGS, RULES, AGENT, MODEL",
        lambda r: (r.recurrences, r.true_findings, r.rules, r.agent or "-", r.model or "-"),
        "No rule in force has a recurrence, or a true finding in its trial.",
    )


def lessons(context: typer.Context, as_json: AsJson = False) -> None:
    """List the lessons that several projects have a rule for, in whichever words."""
    from rulewheel_app.services.reports.analyses import shared_lessons

    found = shared_lessons(session_of(context).workspace)
    if as_json:
        print_items(found)
        return
    for number, lesson in enumerate(found):
        print(
            "\n" * bool(number) + f"Lesson {lesson.id[:SHORT_ID]}: {len(lesson.projects)} projects"
        )
        for rule in lesson.rules:
            print(inert(f"  {rule.project}  {rule.rule_id[:SHORT_ID]}  {rule.statement}"))
    if not found:
        say("No two projects have rules that teach the same lesson.")


def unevaluated(context: typer.Context, as_json: AsJson = False) -> None:
    """List the rules that were never evaluated."""
    from rulewheel.measures.figures import never_evaluated
    from rulewheel_app.services.reports.analyses import rule_figures

    print_list(
        never_evaluated(rule_figures(session_of(context).workspace)),
        as_json,
        "ID, CHECK, DELIVERIES, RULE",
        lambda r: (r.rule_id[:SHORT_ID], r.kind, r.deliveries, r.statement),
        "No rule in force is without an evaluation.",
    )


def weeks(context: typer.Context, as_json: AsJson = False) -> None:
    """Count the corrections by week and team."""
    from rulewheel_app.services.reports.analyses import weekly_corrections

    workspace = session_of(context).workspace
    print_list(
        weekly_corrections(workspace),
        as_json,
        "WEEK, CORRECTIONS, TEAM",
        lambda one: (one.week, one.corrections, one.team or "-"),
        f"Project {workspace.project} has no corrections yet.",
    )


def stopped(context: typer.Context, as_json: AsJson = False) -> None:
    """List the rules whose mistake became rarer, with the 95% interval."""
    from rulewheel.measures.figures import stopped_their_mistake
    from rulewheel_app.services.reports.analyses import rule_figures

    print_list(
        stopped_their_mistake(rule_figures(session_of(context).workspace)),
        as_json,
        "ID, BEFORE, AFTER, RATIO, 95% INTERVAL, RULE",
        lambda r: (
            *(r.rule_id[:SHORT_ID], r.corrections_before, r.corrections_after, f"{r.ratio:.2f}"),
            *(f"{r.interval_low:.2f} to {r.interval_high:.2f}", r.statement),
        ),
        "No rule's mistake is yet known to have become rarer. `rulewheel report` shows each.",
    )


COMMANDS = wrong, agents, lessons, unevaluated, weeks, stopped
