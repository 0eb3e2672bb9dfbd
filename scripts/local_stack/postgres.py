"""Postgres, with a superuser and a database that are both named rulewheel."""

import os
import shutil
import signal
from pathlib import Path

from local_stack import account, conda
from local_stack.account import Command
from local_stack.server import Site

PACKAGE = "postgresql=18"
_SYNCING = ("fsync", "full_page_writes")


class Postgres:
    name = "postgres"
    port_count = 1
    # On SIGTERM, Postgres would wait for its clients to leave.
    stop_signal = signal.SIGINT

    def prepare(self, site: Site) -> Command:
        data = site.folder / "data"
        if not data.exists():
            _create(site, data)
        # Left by a killed server. Postgres would trust it if the id in it had been reused.
        (data / "postmaster.pid").unlink(missing_ok=True)
        return [
            _program("postgres"),
            *("-D", data),
            f"--port={site.ports[0]}",
            "--listen_addresses=127.0.0.1",
            "--unix_socket_directories=",
            "--max_connections=200",
            *(f"--{name}=off" for name in _SYNCING if _is_scratch()),
        ]

    def probe(self, site: Site) -> None:
        account.run(
            [_program("psql"), "--no-psqlrc", "--command=SELECT 1", _url(site, "rulewheel")],
            site.folder,
            variables={"PGPASSWORD": site.password, "PGCONNECT_TIMEOUT": "5"},
        )

    def variables(self, site: Site) -> dict[str, str]:
        return {"RULEWHEEL_DATABASE_URL": _url(site, f"rulewheel:{site.password}")}


def _is_scratch() -> bool:
    """The data then survives a killed server, but not a crash of the machine."""
    return bool(os.environ.get("RULEWHEEL_STACK_NO_SYNC"))


def _create(site: Site, data: Path) -> None:
    # Built aside and renamed, so that `data` is either whole or absent.
    unfinished = site.folder / "unfinished"
    if unfinished.exists():
        shutil.rmtree(unfinished)
    initdb: Command = [
        _program("initdb"),
        *("-D", unfinished),
        "--username=rulewheel",
        "--auth=scram-sha-256",
        "--pwfile=password",
        "--encoding=UTF8",
        # Text sorts by language, as on most real servers, and unlike in SQLite.
        "--locale-provider=icu",
        "--icu-locale=en-US",
        *(["--no-sync"] if _is_scratch() else []),
    ]
    password = account.write(site.folder / "password", site.password)
    account.run(initdb, site.folder)
    password.unlink()
    account.run(
        [_program("postgres"), "--single", "-D", unfinished, "--exit_on_error=on", "postgres"],
        site.folder,
        stdin="CREATE DATABASE rulewheel\n",
    )
    unfinished.rename(data)


def _program(name: str) -> Path:
    return conda.provide(PACKAGE) / "bin" / name


def _url(site: Site, login: str) -> str:
    return f"postgresql://{login}@127.0.0.1:{site.ports[0]}/rulewheel"
