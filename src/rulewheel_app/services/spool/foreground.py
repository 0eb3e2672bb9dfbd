"""The spool, for a command that a person runs."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rulewheel.errors import OutageError, RulewheelError
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.config.identity import own_project
from rulewheel_app.config.settings import written_settings
from rulewheel_app.local.place import SYNC_DECLINED, Place, places_named
from rulewheel_app.local.private_files import (
    Lock,
    read_bytes,
    read_json,
    remove,
    stamp_of,
    write_json,
)
from rulewheel_app.local.rule_files import kept_bundle, note_project
from rulewheel_app.local.spool import DRAIN_LOCK, spooled
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.services.spool.publish_rules import keep_preferences, keep_rules, prepare_index
from rulewheel_app.services.spool.targets import OwnJournal, SpoolTarget
from rulewheel_app.services.workspace import Workspace

_SECONDS_IN_SILENCE = 2
_STORES = {"home", "database_url", "kafka_servers", "server_url"}


def take_spool(workspace: Workspace, folder: Path, asked: bool = False) -> int:
    """Apply what the hooks have spooled. Returns the number of events.

    A team's server is used only when `asked`, so that no other command waits for it.
    """
    deployment = workspace.deployment
    settings = deployment.settings
    places = places_here(workspace, folder)
    for file in (place.file(SYNC_DECLINED) for place in places):
        if note := read_bytes(file):
            remove(file)
            deployment.notify(note.decode(errors="replace"))
    if settings.server_url and not asked:
        return 0
    if not settings.server_url:
        places = [p for p in places if p.firings or spooled(p)] + _elsewhere(workspace, folder)
    return _drain(workspace, folder, places) if places else 0


def _drain(workspace: Workspace, folder: Path, places: list[Place]) -> int:
    # Imported late: they are slow to load, and often nothing has been spooled.
    from rulewheel_app.services.spool.drain import DrainAttempt, empty_spool
    from rulewheel_app.services.spool.spooled_events import SpoolReader
    from rulewheel_app.services.spool.upkeep import look_around

    deployment, settings, sent = workspace.deployment, workspace.deployment.settings, 0
    for place in places:
        _note(place, workspace)
        with Lock(place.file(DRAIN_LOCK), _SECONDS_IN_SILENCE) as free:
            if not free:
                deployment.notify("Waiting for a drain in the background.")
        with Lock(place.file(DRAIN_LOCK), settings.wait_timeout) as held:
            if not held:
                raise OutageError("a drain in the background has not finished")
            look_around(place, deployment.clock().timestamp())
            with DrainAttempt(place):
                journal = _journal(workspace, folder)
                reader = SpoolReader(place, workspace.project, workspace.actor, workspace.team)
                sent += empty_spool(reader, journal)
                if settings.server_url:
                    keep_rules(place.home, workspace.project, journal, settings)
                    keep_preferences(place, journal, settings)
    if sent and not settings.server_url:
        deployment.settle(workspace.project)
    return sent


def note_changes(workspace: Workspace, folder: Path, fixed: Iterable[str] = ()) -> None:
    """Before and after `check --fix`, so that its work does not pass for a person's correction."""
    from rulewheel_app.services.spool.upkeep import look_around

    files = set(map(os.path.realpath, fixed))
    for place in (place for place in places_here(workspace, folder) if place.firings):
        with suppress(OSError):  # the fixes stand, and `doctor` names a home that cannot be used
            look_around(place, workspace.deployment.clock().timestamp(), files)


def refresh_rules(workspace: Workspace, folder: Path) -> None:
    """After a command, so that the next tool call, wherever it is, meets the rules as they are."""
    settings, journal = workspace.deployment.settings, OwnJournal(workspace)
    if settings.server_url:
        return
    home, places = hook_home(settings.home, folder), places_here(workspace, folder)
    file = kept_bundle(home, workspace.project)
    with workspace.reading() as state:
        step = state.steps.last()
        has_rules = stamp_of(file) or state.rules.any()
    if has_rules and read_json(f"{file}.step") != {"step": step, "file": stamp_of(file)}:
        keep_rules(home, workspace.project, journal, settings)
        write_json(f"{file}.step", {"step": step, "file": stamp_of(file)})
    for place in (place for place in places if has_rules or place.firings):
        _note(place, workspace)
        keep_preferences(place, journal, settings, step)
        if place.firings:
            prepare_index(place)


def places_here(workspace: Workspace, folder: Path) -> list[Place]:
    """Those of the folder's checkout that are of the workspace's project."""
    checkout = Checkout(folder)
    home, top = hook_home(workspace.deployment.settings.home, folder), Path(checkout.top)
    named = Place(home, checkout, workspace.project)
    is_named = os.environ.get("RULEWHEEL_PROJECT") == workspace.project
    places = [named] if is_named or Path(named.folder).is_dir() else []
    if (written_settings(top).get("project") or own_project(top)) == workspace.project:
        places.append(Place(home, checkout))
    return places


def _elsewhere(workspace: Workspace, folder: Path) -> list[Place]:
    """A named project spans checkouts. One whose file names other stores drains by itself."""
    home, places = hook_home(workspace.deployment.settings.home, folder), []
    for place in places_named(home, workspace.project):
        with suppress(RulewheelError, OSError):  # its own drain reports that
            written = written_settings(Path(place.checkout.top))
            if place.checkout.identity != Checkout(folder).identity and not _STORES & set(written):
                places.append(place)
    return places


def _note(place: Place, workspace: Workspace) -> None:
    named = place.project or written_settings(Path(place.checkout.top)).get("project")
    note_project(place, workspace.project, workspace.project if named else None)


def _journal(workspace: Workspace, folder: Path) -> SpoolTarget:
    settings = workspace.deployment.settings
    if not settings.server_url:
        return OwnJournal(workspace)
    from rulewheel_app.services.spool.team_server import TeamServer

    return TeamServer(settings, folder, workspace.project)
