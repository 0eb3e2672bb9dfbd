"""What a preview says of making its rule personal."""

from functools import cached_property

from pydantic import Field

from rulewheel.domain.proposals import AnalysisType, Proposal, Status
from rulewheel.domain.values import Value
from rulewheel.learning.comparing.lesson_likeness import ALIKE, Teaching, likeness
from rulewheel_app.services.personal.portable import as_personal
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import counted


class PersonalOffer(Value):
    scope: tuple[str, ...] = Field(description="What it would be in every repository.")
    other_projects: int = Field(description="Those in which this person has taught the same.")

    @property
    def sentence(self) -> str:
        others = counted(self.other_projects, "other project")
        return f"You have taught this in {others} too. " * bool(self.other_projects) + (
            "`proposals approve --personal` makes it your own instead: it then holds in every "
            f"repository, with the scope {' '.join(self.scope) or 'everywhere'}, "
            "and enters no file."
        )


class PersonalOffers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, proposal: Proposal) -> PersonalOffer | None:
        is_new = proposal.draft.analysis_type is AnalysisType.NEW_RULE
        if not (
            self._workspace.has_personal_rules and is_new and proposal.status is Status.PENDING
        ):
            return None
        one = Teaching(as_personal(proposal))
        keys = set(one.keys)
        projects = {
            project
            for project, other in self._taught_elsewhere
            if not keys.isdisjoint(other.keys) and likeness(one, other) >= ALIKE
        }
        return PersonalOffer(scope=one.content.scope, other_projects=len(projects))

    @cached_property
    def _taught_elsewhere(self) -> list[tuple[str, Teaching]]:
        """A shared database holds other people's lessons too."""
        deployment, taught = self._workspace.deployment, []
        for project in () if deployment.settings.database_url else deployment.store.projects():
            if project != self._workspace.project:
                with deployment.store.reading(project) as state:
                    for status in (Status.PENDING, Status.APPROVED):
                        drafts = (one.draft.content for one in state.proposals.having(status))
                        taught += [(project, Teaching(d)) for d in drafts if not d.written_in]
        return taught
