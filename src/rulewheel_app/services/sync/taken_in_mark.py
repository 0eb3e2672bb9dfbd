"""Whether the journal has taken in the rule files as they are, so that none need be parsed."""

from pathlib import Path

from rulewheel.domain.search import Kind
from rulewheel_app.local.rule_files import committed_stamp
from rulewheel_app.services.workspace import Workspace

_SHELF = "taken in"


def are_taken_in(workspace: Workspace, top: Path) -> bool:
    return workspace.bookmarks(_SHELF).all().get("stamp") == _stamp(workspace, top)


def note_taken_in(workspace: Workspace, top: Path) -> None:
    workspace.bookmarks(_SHELF).put({"stamp": _stamp(workspace, top)})


def _stamp(workspace: Workspace, top: Path) -> str:
    with workspace.reading() as state:
        return f"{committed_stamp(str(top))} {state.documents.last_change(Kind.RULE)}"
