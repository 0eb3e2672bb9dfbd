"""Every project that a deployment knows of, those that a slip of the keyboard made included."""

from collections.abc import Callable
from difflib import get_close_matches

from pydantic import Field

from rulewheel.domain.proposals import Status
from rulewheel.domain.values import Value
from rulewheel_app.deployment.deployment import Deployment

_ALIKE = 0.85


class ProjectSummary(Value):
    name: str
    corrections: int
    pending_proposals: int
    rules: int = Field(description="In force.")
    unknown_rules: int = Field(description="Those that its verdicts name, and that it lacks.")
    dead_letters: int
    resembles: str | None = Field(
        None, description="It has no rule, and a larger project has nearly its name."
    )


def all_projects(
    deployment: Deployment, may_see: Callable[[str], bool] = lambda _: True
) -> list[ProjectSummary]:
    letters = deployment.dead_letters.by_project()
    names = {*deployment.store.projects(), *deployment.inbox.backlog(), *letters}
    found = [_summary(deployment, n, letters.get(n, 0)) for n in sorted(names) if may_see(n)]
    return [one.model_copy(update={"resembles": _meant(one, found)}) for one in found]


def _summary(deployment: Deployment, name: str, letters: int) -> ProjectSummary:
    with deployment.store.reading(name) as state:
        rules = state.rules.by_id(retired_too=True)
        return ProjectSummary(
            name=name,
            corrections=state.corrections.total(),
            pending_proposals=state.proposals.count(Status.PENDING),
            rules=sum(not rule.retired_at for rule in rules.values()),
            unknown_rules=len(state.verdicts.counts().keys() - rules.keys()),
            dead_letters=letters,
        )


def _meant(stray: ProjectSummary, projects: list[ProjectSummary]) -> str | None:
    if stray.rules:
        return None
    larger = [one for one in projects if (one.rules, one.corrections) > (0, stray.corrections)]
    by_spelling = {one.name.strip().casefold(): one.name for one in larger}
    close = get_close_matches(stray.name.strip().casefold(), by_spelling, 1, _ALIKE)
    return by_spelling[close[0]] if close else None
