"""promtool, which conda-forge's Prometheus lacks: the machine's own, or else Debian's."""

import shutil
import tempfile
from pathlib import Path

from local_stack import cache, debian, prometheus
from local_stack.errors import StackError
from local_stack.progress import say

# Newer releases give promtool a package of its own.
PACKAGES = "?or(?exact-name(prometheus),?exact-name(promtool))"


def beside_prometheus() -> Path:
    """A folder that holds both programs."""
    return cache.provide(f"promtool {prometheus.PACKAGE}", _install)


def _install(folder: Path) -> None:
    if installed := shutil.which("promtool"):
        shutil.copy(installed, folder / "promtool")
    elif shutil.which("apt-get"):
        _unpack_from_debian(folder)
    else:
        raise StackError("there is no promtool on the PATH")
    (folder / "prometheus").symlink_to(prometheus.program())


def _unpack_from_debian(folder: Path) -> None:
    say("Unpacking promtool from the system's package")
    with tempfile.TemporaryDirectory() as temporary:
        debian.unpack(PACKAGES, Path(temporary))
        unpacked = Path(temporary, "usr", "bin", "promtool")
        if not unpacked.exists():
            raise StackError("neither the PATH nor the system's packages have promtool")
        shutil.copy(unpacked, folder)
