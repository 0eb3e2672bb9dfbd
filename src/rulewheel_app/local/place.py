"""Where the hook keeps what it knows of a repository."""

from __future__ import annotations

import os
import sys

from rulewheel_app.local.private_files import Lock, checksum, files_in, read_bytes, write_bytes
from rulewheel_app.local.project_homes import home_for
from rulewheel_app.repo.checkout import Checkout

SYNC_DECLINED = "sync-declined"
_SECONDS_FOR_THE_LOCK = 2


def machine_home() -> str:
    """As platformdirs finds it, which is too slow to import. No repository's file can move it."""
    if home := os.environ.get("RULEWHEEL_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    else:
        usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
        named = os.environ.get("XDG_DATA_HOME", "").strip()
        base = named if os.path.isabs(named) else usual
    return os.path.join(os.path.expanduser(base), "rulewheel")


class Place:
    """A repository's files in the home. Its worktrees share them.

    `project` is the one that RULEWHEEL_PROJECT names, which has files of its own.
    """

    def __init__(self, home: str, checkout: Checkout, project: str | None = None) -> None:
        self.home = home
        self.checkout = checkout
        self.project = project
        self.folder = _prefix(home, project) + checksum(checkout.identity)

    @classmethod
    def around(cls, folder: str, home: str | None = None) -> Place:
        project = os.environ.get("RULEWHEEL_PROJECT") or None
        checkout = Checkout(folder)
        home = home or (machine_home() if project else home_for(machine_home(), checkout))
        return cls(home, checkout, project)

    def file(self, *names: str) -> str:
        return os.path.join(self.folder, *names)

    def note_firing(self, agent: str) -> None:
        file, top = self.file("fired", agent), os.fsencode(self.checkout.top)
        if read_bytes(file) == top:
            os.utime(file)  # far quicker than replacing it
        else:
            write_bytes(file, top)

    @property
    def firings(self) -> list[str]:
        """A file for each agent, named for it and written when it last fired."""
        return files_in(self.file("fired"))


def memory_lock(folder: str) -> Lock:
    """Of a place's folder. Going on without it at worst forgets what a parallel run learned."""
    return Lock(os.path.join(folder, "memory.lock"), _SECONDS_FOR_THE_LOCK)


def trust_record(checkout: Checkout) -> str:
    """The file that says what this person has trusted in a repository."""
    return Place(machine_home(), checkout).file("trust.json")


def places_named(home: str, project: str) -> list[Place]:
    """Wherever a hook has fired with RULEWHEEL_PROJECT naming it, and the checkout still is."""
    places = {}
    for folder in folders_in(home):
        named = folder.startswith(_prefix(home, project))
        for firing in files_in(os.path.join(folder, "fired")) if named else ():
            place = Place(home, Checkout(os.fsdecode(read_bytes(firing))), project)
            if place.folder == folder:
                places[folder] = place
    return list(places.values())


def folders_in(home: str) -> list[str]:
    """Of every place."""
    return files_in(os.path.join(home, "hooks"))


def _prefix(home: str, project: str | None) -> str:
    return os.path.join(home, "hooks", f"{checksum(project)}-" if project else "")
