"""The personal rules' own project. It is always embedded, and no repository's settings reach it."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.config.settings import Settings, personal_settings
from rulewheel_app.deployment.deployment import DATABASE_FILE, Deployment
from rulewheel_app.local.private_files import Lock, read_bytes, write_bytes
from rulewheel_app.local.project_homes import personal_home
from rulewheel_app.services.sync.rules_in_force import own_bundle
from rulewheel_app.services.workspace import Workspace


def home_beside(workspace: Workspace) -> str:
    """The one that the hook uses."""
    return hook_home(workspace.deployment.settings.home, workspace.folder or Path.cwd())


def has_journal(home: str) -> bool:
    return Path(personal_home(home), DATABASE_FILE).is_file()


@contextmanager
def personal_in(
    settings: Settings, actor: str, notify: Callable[[str], None] = lambda _: None
) -> Iterator[Workspace]:
    """Whatever happens to the rules, the hook has them afterwards."""
    with closing(Deployment(settings, notify)) as deployment:
        workspace = Workspace(deployment, PERSONAL_PROJECT, actor)
        try:
            yield workspace
        finally:
            publish(workspace)


@contextmanager
def personal_beside(workspace: Workspace) -> Iterator[Workspace]:
    settings = personal_settings(home_beside(workspace), workspace.deployment.settings.at)
    with personal_in(settings, workspace.actor, workspace.deployment.notify) as personal:
        yield personal


def publish(personal: Workspace) -> None:
    """Read under the lock, so that a slow drain never puts older rules over an approval's."""
    settings = personal.deployment.settings
    file = str(settings.home / "rules.json")
    with Lock(f"{file}.lock", settings.wait_timeout):
        if (data := own_bundle(personal).model_dump_json().encode()) != read_bytes(file):
            write_bytes(file, data)
