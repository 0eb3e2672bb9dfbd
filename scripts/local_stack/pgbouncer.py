"""PgBouncer, which conda-forge lacks: the machine's own, or else Debian's."""

import os
import shutil
from pathlib import Path

from local_stack import cache, debian
from local_stack.errors import StackError
from local_stack.progress import say

# With the libraries that a small system may lack. Their names differ between releases.
PACKAGES = "?any-version(?or(?exact-name(pgbouncer),?name(^libevent-2),?name(^libc-?ares2$)))"


def program() -> Path:
    if installed := shutil.which("pgbouncer", path=f"{os.environ.get('PATH', '')}:/usr/sbin"):
        return Path(installed)
    return cache.provide("pgbouncer", _install) / "pgbouncer"


def _install(folder: Path) -> None:
    if not shutil.which("apt-get"):
        raise StackError("there is no pgbouncer on the PATH")
    say("Unpacking PgBouncer from the system's package")
    debian.unpack(PACKAGES, folder / "files")
    libraries = ":".join(sorted({str(file.parent) for file in folder.rglob("lib*.so.*")}))
    starter, unpacked = folder / "pgbouncer", folder / "files" / "usr" / "sbin" / "pgbouncer"
    if not unpacked.exists():
        raise StackError("neither the PATH nor the system's packages have pgbouncer")
    starter.write_text(f'#!/bin/sh\nLD_LIBRARY_PATH="{libraries}" exec "{unpacked}" "$@"\n')
    starter.chmod(0o755)
