"""What to do next: for each kind of trouble, its worst cases."""

from collections.abc import Iterator

from rulewheel.domain.proposals import AnalysisType
from rulewheel_app.services.reports.summary.costs import NONE_USED, costs_of
from rulewheel_app.services.reports.summary.facts import Facts
from rulewheel_app.services.reports.summary.lines import Line
from rulewheel_app.services.reports.summary.stopped import came_back
from rulewheel_app.services.reports.summary.wording import MOST_LISTED, with_verb
from rulewheel_app.terminal import counted


def next_steps(facts: Facts) -> list[Line]:
    steps = list(dict.fromkeys([*_to_begin(facts), *_to_mend(facts), *_to_decide(facts)]))
    if facts.is_personal:
        steps = [*filter(None, map(_on_personal_rules, steps))]
    return steps or [Line(text="Nothing here needs a decision.")]


def _on_personal_rules(step: Line) -> Line | None:
    """None for a command that only a project has."""
    command = (step.command or "").removeprefix("rulewheel ")
    if command.startswith(("rules", "findings", "review")):
        return step.model_copy(update={"command": f"rulewheel --personal {command}"})
    return step if step == NONE_USED else None


def _to_begin(facts: Facts) -> Iterator[Line]:
    if facts.unfinished:
        text = "Finish the work that is waiting, so that it is counted."
        yield Line(text=text, command="rulewheel drain")
    if facts.rules:
        yield from [NONE_USED] * facts.none_was_used
    elif not facts.corrections:
        text = "Set up the repository, so that corrections are captured."
        yield Line(text=text, command="rulewheel init")
        yield Line(text="Learn from its history.", command="rulewheel import git .")
    elif not facts.pending:
        yield Line(
            text="A proposal comes once a correction recurs. See what has been captured.",
            command="rulewheel corrections list",
            page="/feedback#corrections",
        )


def _to_mend(facts: Facts) -> Iterator[Line]:
    wrong, *others = costs_of(facts).values()
    yield from (cost.step for cost in wrong[:MOST_LISTED])
    yield from (found[0].step for found in others if found)
    for one in came_back(facts)[:1]:
        causes = [each.cause for each in one.report.recurrences]
        if 2 * causes.count(AnalysisType.ADJUST_SCOPE) > len(causes):
            cure = "mostly where the rule did not reach the agent. Widen its scope"
        else:
            cure = "where the rule applies. Reword it, or give it a better check"
        yield one.step(f"Its mistake came back {cure}.", "rules show {}")
    if unwatched := sum(one.unwatched for one in facts.rules):
        yield Line(
            text=f"Nothing has looked lately for the mistakes of {counted(unwatched, 'rule')}, "
            "so a return would go unseen. See which sources to read.",
            command="rulewheel recurrence",
        )


def _to_decide(facts: Facts) -> Iterator[Line]:
    if facts.pending:
        text = f"{with_verb(facts.pending, 'proposal', 'waits', 'wait')} for review."
        yield Line(text=text, command="rulewheel review", page="/")
    for one in [one for one in facts.rules if one.has("challenged")][:1]:
        yield one.step(
            "An agent doubts some of its findings. Judge them.",
            "findings list --rule {} --status challenged",
            "?status=challenged#findings",
        )
    most = max(facts.rules, key=lambda one: one.unjudged, default=None)
    if most and most.unjudged:
        yield most.step(
            f"Judge its {counted(most.unjudged, 'open finding')}, to learn whether it is right.",
            "findings list --rule {} --status open",
            "?status=open#findings",
        )
