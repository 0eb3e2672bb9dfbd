"""Starting other programs without importing subprocess, where the platform allows."""

from __future__ import annotations

import os
import sys

from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import write_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

DRAIN_STARTED = "drain.started"


def start_drain(place: Place, catch_up: bool) -> None:
    """Detached, and with no way to import from the repository, which may be a stranger's."""
    top = place.checkout.top
    paths = filter(os.path.isabs, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    outside = [p for p in paths if place.checkout.relative(os.path.realpath(p) + os.sep) is None]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(outside)}
    command = [
        sys.executable,
        "-P",
        "-m",
        "rulewheel_app.services.spool",
        top,
        *["catch-up"] * catch_up,
    ]
    write_bytes(place.file(DRAIN_STARTED), b"")
    if sys.platform == "win32":
        import subprocess

        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        null = subprocess.DEVNULL
        subprocess.Popen(
            command, env=variables, stdin=null, stdout=null, stderr=null, creationflags=flags
        )
    else:
        os.posix_spawn(command[0], command, variables, file_actions=_silenced(), setpgroup=0)


def started(command: list[str]) -> Callable[[], int | None]:
    """Returns what waits for its exit code, which is None if it cannot be run."""
    variables = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    variables.pop("GIT_LITERAL_PATHSPECS", None)
    try:
        if sys.platform == "win32":
            import subprocess

            null = subprocess.DEVNULL
            return subprocess.Popen(command, env=variables, stdout=null, stderr=null).wait
        child = os.posix_spawnp(command[0], command, variables, file_actions=_silenced())
    except OSError:
        return lambda: None
    return lambda: os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _silenced() -> list[tuple[int, int, str, int, int]]:
    """The agent waits for as long as anything holds the hook's pipes."""
    return [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in range(3)]
