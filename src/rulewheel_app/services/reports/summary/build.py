"""The whole report: the figures, and the summary that is worded from them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.errors import BadInputError, WrongCallError
from rulewheel.measures.effect import Trend
from rulewheel_app.services.reports.funnel import ProjectReport, project_report
from rulewheel_app.services.reports.summary.caught import caught_lines
from rulewheel_app.services.reports.summary.costs import cost_lines, costs_of
from rulewheel_app.services.reports.summary.facts import Facts, facts_of
from rulewheel_app.services.reports.summary.lines import Line, Section, Summary
from rulewheel_app.services.reports.summary.next_steps import next_steps
from rulewheel_app.services.reports.summary.stopped import came_back, having, stopped_lines
from rulewheel_app.services.reports.summary.wording import with_verb
from rulewheel_app.services.served import served
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.files.dates import parse_date
from rulewheel_app.terminal import counted

_AGO = re.compile(r"(\d{1,4}) ?(d|days?|w|weeks?)")


class FullReport(ProjectReport):
    summary: Summary


@served(TokenRole.READER)
def full_report(workspace: Workspace, since: str | None = None) -> FullReport:
    """`since` is a date, or a time such as `30d`. It limits only the summary's findings."""
    start = _start(since, workspace.deployment.clock()) if since else None
    whole = project_report(workspace)
    facts = facts_of(workspace, whole, start)
    summary = Summary(
        project=workspace.project,
        at=facts.at,
        since=start,
        headline=_headline(facts),
        sections=tuple(_sections(facts)),
    )
    return FullReport(**dict(whole), summary=summary)


def _start(since: str, now: datetime) -> datetime:
    if ago := _AGO.fullmatch(since.strip().lower()):
        start = now - timedelta(days=int(ago[1]) * (7 if ago[2][0] == "w" else 1))
    else:
        try:
            start = parse_date(since, None)
        except BadInputError as error:
            usage = "`since` takes a time like 30d or 2w, or a date like 2025-01-31"
            raise WrongCallError(usage) from error
    if start >= now:
        raise WrongCallError(f"`since` must lie in the past, and {start:%Y-%m-%d %H:%M} does not")
    return start


def _headline(facts: Facts) -> str:
    owner, own = ("You have", "your") if facts.is_personal else ("The project has", "its")
    if not facts.rules:
        captured = with_verb(facts.corrections, "correction", "has", "have")
        return f"{owner} no rule to measure yet. {captured} been captured."
    caught = with_verb(facts.caught, "mistake", "was", "were") if facts.caught else "No mistake is"
    said = [
        f"{owner} {counted(len(facts.rules), 'rule')} of {own} own.",
        f"{caught}{' known to have been' * (not facts.caught)} caught{_period(facts)}.",
    ]
    if false := sum(one.lately.false for one in facts.rules):
        said.append(f"{with_verb(false, 'finding', 'was', 'were')} false.")
    if fell := len(having(facts, Trend.FELL)):
        said.append(f"For {counted(fell, 'rule')}, the mistake became rarer.")
    costs = (cost for found in costs_of(facts).values() for cost in found)
    troubled = {rule.id for cost in costs for rule in cost.line.rules}
    if troubled := troubled | {one.rule.id for one in came_back(facts) + having(facts, Trend.ROSE)}:
        said.append(f"{with_verb(len(troubled), 'rule', 'needs', 'need')} attention.")
    return " ".join(said)


def _period(facts: Facts) -> str:
    return f" since {facts.since:%Y-%m-%d}" if facts.since else ""


def _sections(facts: Facts) -> Iterator[Section]:
    if facts.rules or any(facts.findings.values()):
        title = f"What was caught{_period(facts)}"
        yield Section(name="caught", title=title, lines=tuple(caught_lines(facts)))
    if facts.rules:
        title = "Which mistakes stopped"
        yield Section(name="stopped", title=title, lines=tuple(stopped_lines(facts)))
        title = "Which rules may cost more than they give"
        yield Section(name="costs", title=title, lines=tuple(cost_lines(facts)))
    yield Section(name="next", title="What to do next", lines=tuple(next_steps(facts)))
    limits = tuple(Line(text=text) for text in _limits(facts))
    yield Section(name="limits", title="What this rests on", lines=limits)


def _limits(facts: Facts) -> Iterator[str]:
    if facts.is_shared:
        yield "It counts what has reached this database, from every machine that sends to it."
    elif facts.is_personal:
        yield "It counts only what this machine recorded."
    else:
        yield "It counts only what this machine recorded. Teammates' data needs a server."
    if any(facts.findings.values()):
        yield (
            "A finding is a place that a rule flagged. It is judged by a person's word, or by "
            "whether the change was kept or undone."
        )
    if facts.since and facts.rules:
        yield "The period limits only what was caught. The rest is each rule's whole record."
    if unchecked := sum(not one.rule.content.check.runs for one in facts.rules):
        yield f"{with_verb(unchecked, 'rule', 'has', 'have')} no check, and can catch nothing."
    if facts.only_committed:
        rules = with_verb(facts.only_committed, "committed rule", "is", "are")
        yield f"{rules} known here only from the repository's files, and not measured."
    if facts.unfinished:
        yield f"{counted(facts.unfinished, 'piece')} of work had not been processed yet."
