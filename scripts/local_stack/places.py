"""Where the stack keeps its files: outside the checkout, which a server's user may not reach."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def home() -> Path:
    if chosen := os.environ.get("RULEWHEEL_STACK_HOME"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/cache/rulewheel-stack")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rulewheel-stack"


def programs() -> Path:
    """Downloads and installed servers, shared by all of this user's checkouts."""
    return home() / "programs"


def stacks() -> Path:
    return home() / "stacks"


def checkout() -> Path:
    return Path(__file__).resolve().parents[2]


def instance() -> Path:
    """This checkout's data. RULEWHEEL_STACK_NAME gives it another stack beside the usual one."""
    identity = os.fsencode(f"{checkout()}\n{os.environ.get('RULEWHEEL_STACK_NAME', '')}")
    return stacks() / hashlib.sha256(identity).hexdigest()[:12]


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One command at a time changes a folder. The lock ends with its process."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_name(f"{folder.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
