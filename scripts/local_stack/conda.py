"""Installs programs from conda-forge, once."""

import asyncio
import re
import shutil
import sys
from pathlib import Path

from local_stack import places
from local_stack.errors import StackError


def provide(*specs: str) -> Path:
    """The prefix that holds these packages."""
    prefix = places.programs() / re.sub(r"[^\w.]+", "-", " ".join(specs))
    # Written last, so that an interrupted install is done again.
    complete = prefix / ".complete"
    with places.locked(prefix):
        if not complete.exists():
            print(f"Installing {', '.join(specs)} from conda-forge", file=sys.stderr)
            if prefix.exists():
                shutil.rmtree(prefix)
            asyncio.run(_install(specs, prefix))
            complete.touch()
    return prefix


async def _install(specs: tuple[str, ...], prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve
    from rattler.exceptions import GatewayError, InstallerError, SolverError

    downloads = places.programs() / "downloads"
    try:
        records = await solve(
            ["conda-forge"],
            specs,
            gateway=Gateway(cache_dir=downloads / "index"),
            virtual_packages=VirtualPackage.detect(),
        )
        await install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    except (GatewayError, InstallerError, SolverError) as error:
        raise StackError(f"cannot install {', '.join(specs)}: {error}") from error
