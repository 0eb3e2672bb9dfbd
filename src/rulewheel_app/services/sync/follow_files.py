"""Keeping the journal up with the rule files. While they stay as they are, none is parsed."""

from contextlib import suppress
from pathlib import Path

from rulewheel.domain.search import Kind
from rulewheel.errors import BadInputError
from rulewheel_app.local.rule_files import committed_stamp
from rulewheel_app.repo.branches import is_in_mid_operation
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.committed_project import carrier_of
from rulewheel_app.services.workspace import Workspace

_SHELF = "taken in"


def follow_files(workspace: Workspace, folder: Path) -> None:
    """Before a command or a drain."""
    top = carrier_of(folder)
    if top and follows_files(workspace, top) and not are_taken_in(workspace, top):
        from rulewheel_app.services.sync.take_in import take_in_files  # slow to load

        with suppress(BadInputError):  # whatever needs the bundle names its fault
            take_in_files(workspace, top)
            workspace.bookmarks(_SHELF).put({"stamp": _stamp(workspace, top)})


def follows_files(workspace: Workspace, top: Path) -> bool:
    """A journal that others share is not one branch's to change, and a merge may be aborted."""
    settings = workspace.deployment.settings
    return not (settings.server_url or settings.database_url or is_in_mid_operation(Checkout(top)))


def are_taken_in(workspace: Workspace, top: Path) -> bool:
    return workspace.bookmarks(_SHELF).all().get("stamp") == _stamp(workspace, top)


def _stamp(workspace: Workspace, top: Path) -> str:
    with workspace.reading() as state:
        return f"{committed_stamp(str(top))} {state.documents.last_change(Kind.RULE)}"
