"""Which project a command is about, and who gave it."""

import getpass
import re
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel_app.git import git_line, name_by_git_folder
from rulewheel_app.settings import Settings


def project_of(settings: Settings, folder: Path) -> str:
    """The named one, else the git repository's, else `default`."""
    if settings.project:
        return settings.project
    shared = _git_folder(folder)
    return f"{_name_of(shared)}-{content_id(str(shared))[:8]}" if shared else "default"


def repository_name(folder: Path) -> str | None:
    shared = _git_folder(folder)
    return _name_of(shared) if shared else None


def actor_of(settings: Settings, folder: Path) -> str:
    if settings.actor:
        return settings.actor
    try:
        return _printable(git_line(folder, "config", "user.email")) or getpass.getuser()
    except RulewheelError:
        try:
            return getpass.getuser()
        except (KeyError, OSError):  # a container's user may have no name
            return "unknown"


def _git_folder(folder: Path) -> Path | None:
    """The one that all of a repository's worktrees share. Read directly, as git may be absent."""
    for place in (folder.resolve(), *folder.resolve().parents):
        marker = place / ".git"
        if marker.is_dir():
            return marker
        if marker.is_file():
            own = place / marker.read_text(errors="replace").removeprefix("gitdir:").strip()
            common = own / "commondir"
            return (own / common.read_text().strip() if common.is_file() else own).resolve()
    return None


def _name_of(shared: Path) -> str:
    return _printable(name_by_git_folder(shared)) or "repository"


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", text).strip()[:200]
