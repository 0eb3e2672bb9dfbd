"""`python -m tests.releases.record` keeps what this release stores, for later ones to open."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, day, mixed, utcnow

FOLDER = Path(__file__).parent
LISTINGS = (
    "corrections list",
    "proposals list --status all",
    "rules list --retired",
    "findings list",
    "audit",
    "meta steps",
)


def shop(folder: Path) -> Cli:
    cli = Cli(folder / "home", folder / "shop").using(project="shop", at=day(20))
    Repository(cli.folder)
    return cli


def listings(cli: Cli) -> dict:
    return {words: cli.ok(*words.split(), "--json").json for words in LISTINGS}


def live(cli: Cli) -> None:
    why = ("--reason", "The team agreed.")
    cli.ingest([*mixed(), utcnow(5)])
    proposals = {
        p["check"]["kind"]: p["id"]
        for p in cli.items("proposals")
        if "timeout" not in p["statement"]
    }
    code, command, guidance = (
        cli.approve(proposals[kind]) for kind in ("code", "command", "guidance")
    )
    cli.ok("rules", "promote", code, *why)
    cli.ok("rules", "edit", command, "--severity", "HIGH", *why)
    cli.ok("rules", "link", code, "DEPENDS_ON", command)
    cli.ok("record", "delivery", guidance, "--conversation", "one")
    cli.ok("rules", "retire", guidance, *why)
    cli.write({"app/one.py": MISTAKE, "app/two.py": MISTAKE})
    cli.run("check", "--diff")
    cli.ok("check", "--fix", "--unsafe-fixes")
    cli.ok("findings", "judge", cli.items("findings")[0]["id"], "false", *why)
    cli.ok("record", "task", "failed", "--id", "one")
    cli.ok("meta", "run")
    cli.ok("forget", "timeout-3", "--yes")
    cli.ok("sync")


def record(target: Path, scratch: Path) -> None:
    live(cli := shop(scratch))
    target.mkdir()
    (target / "journal.jsonl").write_text(cli.ok("export").stdout)
    (target / "listings.json").write_text(json.dumps(listings(cli), indent=1) + "\n")
    shutil.copy(cli.folder / ".rulewheel/rules.json", target)
    shutil.copytree(cli.folder / ".rulewheel/rules", target / "rules")
    with closing(sqlite3.connect(cli.home / DATABASE_FILE)) as database:
        database.execute("VACUUM INTO ?", [str(scratch / "copy")])
    (target / f"{DATABASE_FILE}.gz").write_bytes(
        gzip.compress((scratch / "copy").read_bytes(), mtime=0)
    )
    Agent(cli).hears("use pnpm instead of npm")
    (spooled,) = cli.home.rglob("spool/*")
    shutil.copy(spooled, target / "spool.jsonl")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        record(FOLDER / version("rulewheel"), Path(temporary))
