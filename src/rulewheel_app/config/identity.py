"""Which project a command is about, and who gave it."""

import getpass
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.config.settings import Settings
from rulewheel_app.repo.checkout import Checkout, as_name
from rulewheel_app.repo.committed_project import committed_project
from rulewheel_app.repo.git import git_line
from rulewheel_app.repo.related_repositories import id_from_place


def project_of(settings: Settings, folder: Path) -> str:
    """The named one, else the folder's own."""
    return settings.project or own_project(folder)


def own_project(folder: Path) -> str:
    """The committed id, else one from the git repository's place on disk, else `default`."""
    return committed_project(folder) or id_from_place(Checkout(folder))


def repository_name(folder: Path) -> str | None:
    return Checkout(folder).repo


def actor_of(settings: Settings, folder: Path) -> str:
    if settings.actor:
        return settings.actor
    try:
        return as_name(git_line(folder, "config", "user.email")) or getpass.getuser()
    except RulewheelError:
        try:
            return getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return "unknown"
