"""`rulewheel report`, `recurrence` and `audit`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.cli.measure.findings import OfRule
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import (
    SHORT_ID,
    counted,
    inert,
    percent,
    print_items,
    print_model,
    print_table,
    say,
)

if TYPE_CHECKING:
    from rulewheel_app.services.reports.funnel import Funnel, ProjectReport
    from rulewheel_app.services.reports.recurrence_gate import GatedRule
    from rulewheel_app.services.reports.rule_reports import RuleReport
    from rulewheel_app.services.workspace import Workspace

_RECURRENCES_SHOWN = 5
_ROWS_ON_A_SCREEN = 10
_CAUSES = {
    "adjust_scope": "the rule was not delivered (adjust_scope)",
    "improve_existing": "the rule was not enough (improve_existing)",
}


def report(
    context: typer.Context,
    form: Annotated[
        Literal["summary", "table", "markdown", "json"] | None,
        typer.Option("--format", help="The default is the summary, and then the tables."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Count what was caught in the last 30d, or from a date."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Say what was caught, which mistakes stopped, what the rules cost, and what to do next."""
    from rulewheel_app.cli.measure.summary_markdown import summary_as_markdown
    from rulewheel_app.cli.measure.summary_text import print_summary
    from rulewheel_app.services.reports.summary.build import full_report

    if as_json and form not in (None, "json"):
        raise WrongCallError(f"give --json or --format {form}, not both")
    if since and form == "table":
        raise WrongCallError("--since limits the summary, which --format table leaves out")
    session = session_of(context)
    whole = full_report(session.workspace, since)
    if as_json or form == "json":
        print_model(whole)
    elif form == "markdown":
        print(summary_as_markdown(whole.summary))
        mention_committed(session.workspace, "measured")
    elif form == "table":
        _print_tables(whole, session.workspace)
    else:
        print_summary(whole.summary)
        # A long table would push the summary off the screen. A script still gets it.
        if form is None and (not sys.stdout.isatty() or 0 < whole.total <= _ROWS_ON_A_SCREEN):
            print()
            _print_tables(whole, session.workspace)
        else:
            mention_committed(session.workspace, "measured")
            if form is None and whole.total:
                say("`rulewheel report --format table` has the figures of every rule.")
    session.mention_backlog()


def recurrence(
    context: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 1 if a mistake recurs, or cannot be counted.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show whether each rule's mistake has stopped."""
    from rulewheel_app.services.reports.recurrence_gate import run_gate

    session = session_of(context)
    gate = run_gate(session.workspace, settle=check)
    session.mention_backlog()
    if as_json:
        print_model(gate)
    else:
        _print_rules(gate.items, session.workspace)
        for rule in gate.items:
            _print_recurrences(rule)
    for warning in gate.warnings:
        say(f"Warning: {warning}.")
    for fault in gate.faults if check or gate.items else ():
        say(f"The count cannot be trusted: {fault}.")
    if check:
        say(f"The gate {'passes' if gate.passed else 'fails'}.")
        raise typer.Exit(0 if gate.passed else 1)


def audit(
    context: typer.Context,
    rule: OfRule = None,
    actor: Annotated[str | None, typer.Option(help="Only this person's.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**9, help="How many to show.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List who decided what, the newest first."""
    from rulewheel_app.services.reports.rule_reports import audit_log

    entries, total = audit_log(session_of(context).workspace, rule, actor, limit)
    if as_json:
        print_items(entries, total)
    elif entries:
        rows = (
            (
                f"{e.at:%Y-%m-%d %H:%M}",
                e.who,
                e.action,
                (e.rule_id or e.proposal_id or "-")[:SHORT_ID],
                e.note,
            )
            for e in entries
        )
        print_table(("TIME (UTC)", "WHO", "ACTION", "ID", "NOTE"), rows)
    else:
        say("Nothing has been decided yet.")


def print_record(report: "RuleReport") -> None:
    """For `rules show`."""
    from rulewheel.checks.kinds.table import class_of

    effect, needs = report.effect, report.needs
    overridden = f"; overridden {counted(report.overrides, 'time')}" * bool(report.overrides)
    since = f", since {report.trial_since:%Y-%m-%d}" * bool(report.trial_since.timestamp())
    lines = {
        "Judged": f"{report.true_findings} true, {report.false_findings} false{since}{overridden}",
        "Used": f"{counted(report.evaluations, 'evaluation')}, and told to agents "
        f"{counted(report.deliveries, 'time')}, in 90 days",
        "Corrected": effect.counts_in_words(),
        "Effect": effect.in_words(),
        "Health": "; ".join([f"{report.health.score} of 100", *report.concerns]),
    }
    if not class_of(report.kind).runs:
        del lines["Judged"]
    if needs:
        lines["Needs"] = f"{needs.in_words()}, to become {needs.maturity}"
    print("\nRecord")
    for name, words in lines.items():
        print(f"  {name + ':':<11}{words}")


def mention_committed(workspace: "Workspace", verb: str) -> bool:
    """Whether there are rules in force that a command which reads the journal has left out."""
    from rulewheel_app.services.sync.committed_rules import only_committed

    try:
        carried = only_committed(workspace, Path.cwd())
    except RulewheelError:  # a damaged bundle must not hide what the journal knows
        return False
    if carried:
        rules = counted(len(carried), "rule")
        say(f"Not {verb}: {rules} known here only from the bundle. See `rulewheel rules list`.")
    return bool(carried)


def _print_tables(whole: "ProjectReport", workspace: "Workspace") -> None:
    _print_rules(whole.items, workspace)
    for rule in whole.items:
        for concern in rule.concerns:
            print(f"Rule {rule.rule_id[:SHORT_ID]} is {concern}.")
        if rule.overrides:
            times = counted(rule.overrides, "time")
            print(f"Rule {rule.rule_id[:SHORT_ID]} was overridden {times}.")
    print()
    _print_funnels(whole.funnel)


def how_to_approve(workspace: "Workspace") -> str:
    flag = " --personal" * (workspace.project == PERSONAL_PROJECT)
    return f"`rulewheel{flag} review` approves some."


def _print_rules(rules: Sequence["RuleReport"], workspace: "Workspace") -> None:
    if not mention_committed(workspace, "measured") and not rules:
        say(f"There are no rules yet. {how_to_approve(workspace)}")
    if not rules:
        return
    rows = (
        (
            r.rule_id[:SHORT_ID],
            r.maturity_level,
            r.evaluations + r.deliveries or "never",
            f"{r.false_findings}/{r.true_findings + r.false_findings}"
            if r.false_positive_rate is not None
            else "-",
            *(f"{p.corrections}/{p.activity}" for p in (r.effect.before, r.effect.after)),
            r.effect.in_words(),
            r.health.score,
            r.statement,
        )
        for r in rules
    )
    header = "ID", "MATURITY", "USED", "FALSE", "BEFORE", "AFTER", "EFFECT", "HEALTH", "STATEMENT"
    print_table(header, rows)
    units = " or ".join(sorted({rule.effect.unit for rule in rules}))
    say(f"BEFORE and AFTER approval: the rule's corrections / {units}. USED: in the last 90 days.")


def _print_recurrences(rule: "GatedRule") -> None:
    if not rule.recurrences:
        return
    outcome = (
        "fails" if rule.fails else f"is allowed ({rule.allowed})" if rule.allowed else "is new"
    )
    count, since = len(rule.recurrences), f"{rule.revised_at:%Y-%m-%d}"
    print(inert(f"Rule {rule.rule_id[:SHORT_ID]} {outcome}: {count} recurred since {since}."))
    for one in rule.recurrences[-_RECURRENCES_SHOWN:]:
        place = f" in {one.path}" if one.path else ""
        print(
            inert(f"  {one.occurred_at:%Y-%m-%d} {one.correction_id}{place}: {_CAUSES[one.cause]}")
        )


def _print_funnels(funnels: Sequence["Funnel"]) -> None:
    def row(funnel: "Funnel") -> list[object]:
        cells = {
            "emitted_7_days": funnel.emitted_7_days,
            "promoted": percent(funnel.promoted),
            "dismissed": percent(funnel.dismissed),
            "orphaned_14_days": funnel.orphaned_14_days,
            "rules_with_recurrence": funnel.rules_with_recurrence,
            "down_weighted_signals": ", ".join(funnel.down_weighted_signals) or "-",
        }
        marked = [f"{cell}{' !' * (name in funnel.warnings)}" for name, cell in cells.items()]
        return [funnel.source, funnel.corrections, funnel.proposals, *marked]

    counts = "SOURCE", "CORRECTIONS", "PROPOSALS"
    metrics = "NEW IN 7 DAYS", "PROMOTED", "DISMISSED", "ORPHANED", "RECURRING", "DOWN-WEIGHTED"
    print_table((*counts, *metrics), map(row, funnels))
    if any(funnel.warnings for funnel in funnels):
        say("A ! marks a figure outside its healthy range.")
