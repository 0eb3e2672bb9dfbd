"""Unpacks the system's packages, for programs that conda-forge lacks."""

import tempfile
from pathlib import Path

from local_stack import account


def unpack(pattern: str, into: Path) -> None:
    """The packages that match an apt pattern. Installing them would also start their servers."""
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        (work / "lists" / "partial").mkdir(parents=True)
        # With lists of its own, apt needs no root.
        apt = ["apt-get", "-qq", f"-oDir::State::Lists={work}/lists", f"-oDir::Cache={work}"]
        account.run_as_caller([*apt, "update"], work, {})
        account.run_as_caller([*apt, "download", pattern], work, {})
        for package in work.glob("*.deb"):
            account.run_as_caller(["dpkg-deb", "--extract", package, into], work, {})
