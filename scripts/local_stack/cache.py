"""Programs that are installed once and shared by all of this user's checkouts."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path

from local_stack import places


def provide(name: str, install: Callable[[Path], None]) -> Path:
    """The folder of this name, which `install` fills if no earlier call has finished."""
    folder = places.programs() / re.sub(r"[^\w.]+", "-", name)
    # Written last, so that an interrupted install is done again.
    complete = folder / ".complete"
    with places.locked(folder):
        if not complete.exists():
            if folder.exists():
                shutil.rmtree(folder)
            folder.mkdir()
            install(folder)
            complete.touch()
    return folder
