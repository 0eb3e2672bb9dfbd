"""The drain that a hook starts. Nobody asked for it, and nobody sees its output."""

from contextlib import ExitStack, closing
from pathlib import Path

from rulewheel_app.config.identity import actor_of, project_of
from rulewheel_app.config.settings import Settings, load_settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.local.hook_settings_copy import clock
from rulewheel_app.local.place import SYNC_DECLINED, Place
from rulewheel_app.local.private_files import remove, write_bytes
from rulewheel_app.local.project_homes import is_apart
from rulewheel_app.local.rule_files import note_project
from rulewheel_app.repo.branches import is_in_mid_operation
from rulewheel_app.repo.checkout import BUNDLE_FILE
from rulewheel_app.repo.committed_project import project_in
from rulewheel_app.services.admin.trust import is_trusted, require_trusted
from rulewheel_app.services.capture.import_instructions import follow_directives
from rulewheel_app.services.spool.drain import DrainAttempt, empty_spool
from rulewheel_app.services.spool.publish_rules import keep_preferences, keep_rules, prepare_index
from rulewheel_app.services.spool.spooled_events import SpoolReader
from rulewheel_app.services.spool.targets import OwnJournal, SpoolTarget
from rulewheel_app.services.spool.upkeep import bound_the_spool, expire_elsewhere, look_around
from rulewheel_app.services.sync.follow_files import follow_files
from rulewheel_app.services.sync.sync_files import HandEditedError, sync_bundle
from rulewheel_app.services.workspace import Workspace


def drain(place: Place, catch_up: bool) -> None:
    """With `catch_up`, the repository's files too are brought up to the rules."""
    top = Path(place.checkout.top)
    with ExitStack() as stack:
        stack.enter_context(DrainAttempt(place))
        expire_elsewhere(place.home)
        look_around(place, clock())
        bound_the_spool(place)
        require_trusted(top)
        settings = load_settings(top)
        project = project_of(settings, top)
        reader = SpoolReader(place, project, actor_of(settings, top), settings.team)
        if is_apart(settings.home):  # the hook may not have known what rulewheel.yaml names
            place = Place(str(settings.home), place.checkout, place.project)
        note_project(place, project, settings.project)
        journal: SpoolTarget
        if settings.server_url:
            from rulewheel_app.services.spool.team_server import TeamServer

            journal = TeamServer(settings, top, project)
            empty_spool(reader, journal)
        else:
            deployment = stack.enter_context(
                closing(Deployment(settings, lambda _: None, folder=top))
            )
            deployment.screen_name(project)
            journal = OwnJournal(workspace := Workspace(deployment, project, reader.author, top))
            follow_files(workspace, top)
            empty_spool(reader, journal)
            if catch_up:
                follow_directives(workspace, top)
            if not settings.kafka_servers:  # a cluster has workers for that
                deployment.settle(project)
        bundle = keep_rules(place.home, project, journal, settings)
        keep_preferences(place, journal, settings)
        if catch_up and _may_sync(place, settings, bundle):
            _catch_up(place, settings, bundle)
        prepare_index(place)


def _catch_up(place: Place, settings: Settings, bundle: Bundle) -> None:
    """What it declines to do is left as a note, which the next hook or command shows."""
    try:
        sync_bundle(settings, Path(place.checkout.top), bundle)
    except HandEditedError as error:
        note = f"Rulewheel did not sync, as {error}. `rulewheel sync` overwrites the rest."
        write_bytes(place.file(SYNC_DECLINED), note.encode(errors="replace"))
    else:
        remove(place.file(SYNC_DECLINED))


def _may_sync(place: Place, settings: Settings, bundle: Bundle) -> bool:
    """Only where a person set Rulewheel up, and git is not in mid-operation."""
    top = Path(place.checkout.top)
    if not (settings.auto_sync and is_trusted(top) and project_in(top) == bundle.project):
        return False
    return not is_in_mid_operation(place.checkout) and (top / BUNDLE_FILE).exists()
