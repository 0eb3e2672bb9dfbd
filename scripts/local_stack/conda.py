"""Installs programs from conda-forge, once."""

import asyncio
from pathlib import Path

from local_stack import cache, places
from local_stack.errors import StackError
from local_stack.progress import say


def provide(*specs: str) -> Path:
    """The prefix that holds these packages."""

    def install(prefix: Path) -> None:
        # One at a time, so that the channel's index is downloaded once.
        with places.locked(places.programs() / "downloads"):
            say(f"Installing {', '.join(specs)} from conda-forge")
            asyncio.run(_install(specs, prefix))

    return cache.provide(" ".join(specs), install)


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
