"""Making a repository's files match the rules."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import structlog
from filelock import BaseFileLock, FileLock, Timeout
from pydantic import Field, ValidationError

from rulewheel.domain.values import Value
from rulewheel.errors import OutageError, RulewheelError
from rulewheel.ids import content_id
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.config.identity import own_project
from rulewheel_app.config.settings import FILE_NAME, Settings, asking_for_trust, written_settings
from rulewheel_app.config.trusted_settings import accept_settings, is_accepted, is_as_committed
from rulewheel_app.destinations.bundle import Bundle, merged
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.hand_edits import HandEdits
from rulewheel_app.destinations.merge_bundles import both_sides
from rulewheel_app.destinations.merge_setup import install_driver
from rulewheel_app.destinations.paths import followed, real_inside
from rulewheel_app.destinations.plan_edits import planned_edits
from rulewheel_app.destinations.write_together import FileEdit, write_together
from rulewheel_app.local.private_files import read_bytes
from rulewheel_app.local.project_homes import is_apart, join_project
from rulewheel_app.local.rule_files import kept_bundle
from rulewheel_app.repo.checkout import BUNDLE_FILE, PROJECT_FILE, Checkout
from rulewheel_app.repo.committed_project import project_in, top_of
from rulewheel_app.services.spool.foreground import refresh_rules
from rulewheel_app.services.sync.rules_in_force import own_bundle, require_known
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID

KEEPING = (
    "To keep a change, make it in the rule's own file or with `rulewheel rules edit` or `retire`, "
    "or move your text out of the block"
)
_STAGE = ".syncing"
_RULE_NAMED = re.compile(rb"\brule ([0-9a-f]{%d})" % SHORT_ID)


class HandEditedError(RulewheelError):
    """A sync that nobody asked for has met a person's change, and has written nothing."""

    def __init__(self, differences: Sequence[str]) -> None:
        super().__init__(f"the files were changed by hand. {'. '.join(differences)}. {KEEPING}")


class Synced(Value):
    """Paths are from the repository's top. After a check, they are what a sync would change."""

    project: str
    position: int
    rules: int
    written: tuple[str, ...]
    removed: tuple[str, ...]
    behind: tuple[str, ...] = Field(description="Rules that the bundle has at a later revision.")
    overwritten: tuple[str, ...] = Field((), description="What differed by a person's doing.")

    @property
    def changed(self) -> tuple[str, ...]:
        return self.written + self.removed


def sync(
    workspace: Workspace, folder: Path, check: bool = False, merge: bool = False, asked: bool = True
) -> Synced:
    """With `merge`, a bundle that git has left in conflict gets the rules of both sides."""
    top = top_of(folder) or folder.resolve()
    named = workspace.deployment.settings.project or project_in(top)
    if named and not (top / BUNDLE_FILE).exists():
        require_known(workspace)  # or an empty bundle would be written, and a gate pass on it
    known = own_bundle if check else _known_with_the_teams
    return _sync(workspace.deployment.settings, top, lambda: known(workspace), check, merge, asked)


def adopt(workspace: Workspace, folder: Path, check: bool = False) -> Synced:
    """A sync that may start a project of which nothing is known yet."""
    top = top_of(folder) or folder.resolve()
    return _sync(workspace.deployment.settings, top, lambda: own_bundle(workspace), check)


def sync_bundle(settings: Settings, folder: Path, bundle: Bundle) -> Synced:
    """With a team server's rules in place of a journal's."""
    return _sync(settings, top_of(folder) or folder.resolve(), lambda: bundle, check=False)


def sync_if_home(workspace: Workspace) -> Synced | None:
    """After a change of the rules, where nobody asked for a sync."""
    top = home_of(workspace)
    return sync(workspace, top, asked=False) if top else None


def sync_for_server(workspace: Workspace) -> str | None:
    """The caller's change stands. If the files could not follow it, returns what to tell them."""
    try:
        if workspace.folder and not workspace.deployment.settings.kafka_servers:
            refresh_rules(workspace, workspace.folder)  # agents may be at work on this machine
        sync_if_home(workspace)
    except (RulewheelError, OSError) as error:
        structlog.get_logger().error("sync failed", project=workspace.project, cause=str(error))
        return f"The {not_written(error)}"
    return None


def not_written(error: Exception) -> str:
    cause = str(error).rstrip(".")
    return f"change is recorded, but no file was written: {cause}. Then run `rulewheel sync`."


def home_of(workspace: Workspace) -> Path | None:
    """The top of the repository that the workspace is in, if that is the project's own."""
    folder = workspace.folder
    top = top_of(folder) if folder and workspace.deployment.settings.auto_sync else None
    if top is None:
        return None
    if committed := project_in(top):
        return top if committed == workspace.project else None
    if top == Path.home().resolve():  # a repository of dotfiles holds every loose folder
        return None
    own = written_settings(top).get("project") or own_project(top)
    return top if own == workspace.project else None


def _known_with_the_teams(workspace: Workspace) -> Bundle:
    """As last fetched, so that asking for a sync does all that the background declined to."""
    settings, own = workspace.deployment.settings, own_bundle(workspace)
    if settings.server_url and workspace.folder:
        file = kept_bundle(hook_home(settings.home, workspace.folder), workspace.project)
        with suppress(ValidationError):
            return merged(Bundle.model_validate_json(read_bytes(file)), own)
    return own


def _lock(settings: Settings, top: Path) -> BaseFileLock:
    for folder in (settings.home, locks := settings.home / "locks"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(locks / f"sync-{content_id(str(top))}", settings.wait_timeout, mode=0o600)


def _sync(
    settings: Settings,
    top: Path,
    known: Callable[[], Bundle],
    check: bool,
    merge: bool = False,
    asked: bool = False,
) -> Synced:
    """`known` is asked under the lock, so that the last of several syncs has the latest rules."""
    try:
        with ExitStack() as held:
            try:
                held.enter_context(_lock(settings, top))
            except OSError as error:  # a check writes nothing, so it needs no usable home
                if isinstance(error, Timeout) or not check:
                    raise
            stage = real_inside(top, ".rulewheel") / _STAGE
            resolved, differences = both_sides(top) if merge else (None, [])
            own, committed = known(), resolved or read_bundle(top)
            for theirs in (project_in(top), committed and committed.project):
                if theirs and theirs != own.project:
                    raise RulewheelError(f"{top} holds project {theirs}, not {own.project}")
            bundle = merged(own, committed)
            edits = planned_edits(
                top, bundle, None if resolved else committed, settings, upgrade=asked and not check
            )
            if committed is None:
                _keep_unknown_rules(edits, bundle)
            by_hand = HandEdits(settings.home, top, committed)
            if edits and not resolved:
                before = committed or Bundle(project=own.project, position=0, rules=())
                drift = planned_edits(top, before, committed, settings)
                differences += [
                    *by_hand.in_bundle(bundle, own.position),
                    *by_hand.in_files(edits, drift),
                ]
            if differences and not (asked or check):
                raise HandEditedError(differences)
            if not check:
                _require_trusted_destinations(top, edits, settings)
                by_hand.note_intent(edits)
                if edits or stage.exists():
                    write_together(edits, stage)
                by_hand.note_done(edits, bundle, own.position)
                if bundle.stages:
                    install_driver(top, [one.path for one in settings.destinations])
            gave_the_id = not check and any(edit.path == PROJECT_FILE for edit in edits)
            if gave_the_id and not is_apart(settings.home):
                join_project(str(settings.home), Checkout(top), bundle.project)
    except Timeout as error:
        raise OutageError(f"another sync of {top} has not finished") from error
    versions = {rule.id: rule.version for rule in bundle.rules}
    return Synced(
        project=bundle.project,
        position=bundle.position,
        rules=len(bundle.rules),
        written=tuple(edit.path for edit in edits if edit.new is not None),
        removed=tuple(edit.path for edit in edits if edit.new is None),
        behind=tuple(rule.id for rule in own.rules if versions.get(rule.id) != rule.version),
        overwritten=tuple(differences),
    )


def _require_trusted_destinations(top: Path, edits: Sequence[FileEdit], settings: Settings) -> None:
    """Their templates go into files of their choice. Those not yet committed are the person's."""
    named = {followed(top, destination.path) for destination in settings.destinations}
    value = written_settings(top).get("destinations")
    if not value or is_accepted("destinations", value, top):
        return
    if not is_as_committed(top / FILE_NAME):
        accept_settings({"destinations": value}, top)
    elif any(edit.file in named for edit in edits):
        raise RulewheelError(asking_for_trust(["destinations"]))


def _keep_unknown_rules(edits: Sequence[FileEdit], bundle: Bundle) -> None:
    """With the bundle gone, the other files are all that is left of a teammate's rules."""
    known = {id_[:SHORT_ID].encode() for id_ in (*(r.id for r in bundle.rules), *bundle.retired)}
    for edit in edits:
        before, after = (set(_RULE_NAMED.findall(data or b"")) for data in (edit.old, edit.new))
        if lost := before - after - known:
            raise RulewheelError(
                f"{edit.path} has rule {min(lost).decode()}, which is unknown here, "
                f"and {BUNDLE_FILE} is missing. Restore it from git."
            )
