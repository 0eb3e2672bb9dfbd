"""What `init` and `uninstall` do to the repository itself, apart from the agents' files."""

from contextlib import suppress
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.config.settings import Settings
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.merge_setup import remove_driver
from rulewheel_app.installing.changes import AgentFileChange, Installer
from rulewheel_app.local.project_homes import is_apart, join_project
from rulewheel_app.repo.checkout import BUNDLE_FILE, PROJECT_FILE, Checkout
from rulewheel_app.repo.committed_project import top_of
from rulewheel_app.services.sync.sync_files import adopt
from rulewheel_app.services.workspace import Workspace


def top_to_set_up(folder: Path, settings: Settings) -> Path:
    top = top_of(folder) or (folder.resolve() if settings.project else None)
    if top is None:
        raise RulewheelError(
            f"{folder} is in no repository. Run `git init` first, or name a --project."
        )
    if top == Path.home().resolve():
        raise RulewheelError(
            "the repository is your home folder, where the agents' settings hold for every project"
        )
    return top


def take_up(workspace: Workspace, installer: Installer) -> list[AgentFileChange]:
    """After the agents' folders exist, since they decide which instruction files are written."""
    try:
        synced = adopt(workspace, installer.top, installer.dry_run)
    except RulewheelError as error:  # the agents' files are changed by now, and must be reported
        return [AgentFileChange(None, BUNDLE_FILE, (), "failed", cause=str(error))]
    home = str(workspace.deployment.settings.home)
    if not (installer.dry_run or is_apart(home)):  # a project that is named is never apart
        join_project(home, Checkout(installer.top), synced.project)
    if PROJECT_FILE in synced.written and not installer.dry_run:
        receipt = installer.receipts.read()
        receipt.adopted = True
        installer.receipts.write(receipt)
    written = [AgentFileChange(None, path, (), "written") for path in synced.written]
    return written + [AgentFileChange(None, path, (), "deleted") for path in synced.removed]


def give_up(installer: Installer) -> list[AgentFileChange]:
    """Delete the id and the bundle, if `init` wrote them here and no rule has ever entered."""
    top, receipt = installer.top, installer.receipts.read()
    if not installer.dry_run:
        remove_driver(top)
    try:
        bundle = read_bundle(top)
    except RulewheelError:  # it may hold rules
        return []
    if not receipt.adopted or bundle is None or bundle.rules or bundle.retired:
        return []
    if not installer.dry_run:
        for name in (BUNDLE_FILE, PROJECT_FILE):
            (top / name).unlink(missing_ok=True)
        with suppress(OSError):
            (top / BUNDLE_FILE).parent.rmdir()
        receipt.adopted = False
        installer.receipts.write(receipt)
    return [AgentFileChange(None, path, (), "deleted") for path in (BUNDLE_FILE, PROJECT_FILE)]
