"""Which findings one person's branch has had. A team shares its findings, but not its code."""

from collections.abc import Iterable
from functools import cached_property

from rulewheel.domain.judgements import Audience
from rulewheel_app.agents.shell_detection import person_behind
from rulewheel_app.services.workspace import Workspace

_GONE = "gone"


class BranchFindings:
    def __init__(self, workspace: Workspace, repo: str | None, branch: str | None) -> None:
        place = person_behind(workspace.actor), repo, branch
        self._seen = workspace.bookmarks("findings", *place)

    def note(self, finding_ids: Iterable[str], shown_to: Audience, mark: str = "") -> None:
        """`mark` is the last move of HEAD."""
        self._seen.put(dict.fromkeys(sorted(finding_ids), f"{shown_to} {mark}"))

    def note_gone(self, finding_ids: Iterable[str]) -> None:
        self._seen.put(dict.fromkeys(sorted(finding_ids), _GONE))

    def has_had(self, finding_id: str) -> bool:
        return finding_id in self._notes

    def saw_it_go(self, finding_id: str) -> bool:
        return self._notes.get(finding_id) == _GONE

    def kept_from_agents(self, finding_id: str) -> bool:
        """Whether the last check that found it here was not an agent's."""
        return self._notes.get(finding_id, "").startswith((Audience.PERSON, Audience.NOBODY))

    def mark_of(self, finding_id: str) -> str:
        return self._notes.get(finding_id, "").partition(" ")[2]

    @cached_property
    def _notes(self) -> dict[str, str]:
        return self._seen.all()
