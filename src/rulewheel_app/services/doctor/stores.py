"""Whether the database and the servers answer, and the committed rules agree with them."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.config.identity import actor_of
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.destinations.bundle import Bundle, merged
from rulewheel_app.destinations.bundle_file import read_bundle
from rulewheel_app.destinations.visibility import unread_instructions
from rulewheel_app.local.project_homes import explain_apart, is_apart
from rulewheel_app.repo.checkout import BUNDLE_FILE, RULES_FOLDER
from rulewheel_app.repo.git import run_git
from rulewheel_app.services.doctor.diagnosis import Diagnosis
from rulewheel_app.services.doctor.graduations import check_graduations
from rulewheel_app.services.doctor.stored_rules import check_stored_rules
from rulewheel_app.services.spool.team_server import TeamServer
from rulewheel_app.services.sync.sync_files import KEEPING, adopt
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import counted

_SYNC = "Run `rulewheel sync`, and commit what it changes."


def check_stores(settings: Settings, top: Path, project: str) -> Iterator[Diagnosis]:
    if is_apart(settings.home):
        yield Diagnosis("project", "ok", explain_apart(project).rstrip("."))
    with suppress(RulewheelError, OSError):  # the bundle's check names a file that cannot be used
        yield from (
            Diagnosis("instructions", "warning", *fault) for fault in unread_instructions(top)
        )
    if settings.server_url:
        yield from _check_team_server(settings, top, project)
        return
    try:
        with closing(Deployment(settings, lambda _: None)) as deployment:
            workspace = Workspace(deployment, project, actor_of(settings, top), top)
            yield _check_database(workspace)
            yield from check_graduations(workspace)
            yield from check_stored_rules(workspace)
            yield _tried("bundle", lambda: _check_bundle(workspace, top))
            yield from _check_cluster(workspace)
    except (RulewheelError, OSError) as error:
        yield Diagnosis.failure("database", error)


def _check_database(workspace: Workspace) -> Diagnosis:
    if letters := len(workspace.deployment.dead_letters.of(workspace.project, ownerless_too=True)):
        detail = f"{counted(letters, 'record')} set aside"
        return Diagnosis("database", "warning", detail, "See `rulewheel dead-letters list`.")
    return Diagnosis("database", "ok", "It answers")


def _check_bundle(workspace: Workspace, top: Path) -> Diagnosis:
    synced = adopt(workspace, top, check=True)
    if not (top / BUNDLE_FILE).exists():
        return _missing()
    if synced.overwritten:
        detail = f"No sync runs by itself after a change by hand. {'. '.join(synced.overwritten)}"
        return Diagnosis("bundle", "problem", detail, f"{KEEPING}. Then run `rulewheel sync`.")
    if synced.changed:
        return Diagnosis("bundle", "problem", f"Out of date: {', '.join(synced.changed)}", _SYNC)
    return _current(top, synced.rules)


def _check_cluster(workspace: Workspace) -> Iterator[Diagnosis]:
    deployment = workspace.deployment
    if deployment.settings.kafka_servers:
        yield _tried("kafka", lambda: _check_kafka(workspace))
    for name, projection in deployment.projections.items():
        try:
            projection.projects()
        except RulewheelError as error:
            yield Diagnosis.failure(name, error)
        else:
            yield Diagnosis(name, "ok", "It answers")


def _check_kafka(workspace: Workspace) -> Diagnosis:
    workspace.deployment.log.check()
    if waiting := workspace.unfinished():
        detail = f"{counted(waiting, 'piece')} of work waiting"
        return Diagnosis("kafka", "warning", detail, "If that stays so, start `rulewheel worker`.")
    return Diagnosis("kafka", "ok", "It answers")


def _check_team_server(settings: Settings, top: Path, project: str) -> Iterator[Diagnosis]:
    theirs = None
    try:
        theirs = TeamServer(settings, top, project).bundle()
    except RulewheelError as error:
        yield Diagnosis.failure("server", error, "The hook goes on with the rules that it has.")
    else:
        yield Diagnosis("server", "ok", f"It answers, with {counted(len(theirs.rules), 'rule')}")
    yield _tried("bundle", lambda: _compare(top, theirs))


def _compare(top: Path, theirs: Bundle | None) -> Diagnosis:
    if (committed := read_bundle(top)) is None:
        return _missing()
    latest = merged(theirs or committed, committed)
    if {(r.id, r.version) for r in latest.rules} != {(r.id, r.version) for r in committed.rules}:
        cure = "Start a conversation, which brings it up to date, and commit the change."
        return Diagnosis("bundle", "problem", f"{BUNDLE_FILE} is behind the server", cure)
    return _current(top, len(committed.rules))


def _missing() -> Diagnosis:
    cure = "Restore it from git, or run `rulewheel init`."
    return Diagnosis("bundle", "problem", f"There is no {BUNDLE_FILE}", cure)


def _current(top: Path, rules: int) -> Diagnosis:
    with suppress(RulewheelError):  # no git, so nothing is ignored
        if run_git(
            top,
            "ls-files",
            "--others",
            "--ignored",
            "--exclude-standard",
            BUNDLE_FILE,
            RULES_FOLDER,
        ):
            detail = f"Git ignores {BUNDLE_FILE} or its rules, so teammates and CI get no rules"
            return Diagnosis("bundle", "warning", detail, "Commit it.")
    return Diagnosis("bundle", "ok", f"It holds {counted(rules, 'rule')}")


def _tried(check: str, run: Callable[[], Diagnosis]) -> Diagnosis:
    try:
        return run()
    except (RulewheelError, OSError) as error:
        return Diagnosis.failure(check, error)
