"""`python -m tests.releases.record` keeps what this release stores, for later ones to open.

It needs the variables of `scripts/stack env --for-tests`.
"""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from kafka import KafkaConsumer

from rulewheel.events.envelope import KEPT
from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.cli.test_learn import SAID, answer, checked, tasks
from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.cluster import cluster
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
    teach_conduct(cli)
    take_other_levels(cli)
    cli.ok("forget", "timeout-3", "--yes")
    cli.ok("sync")


def teach_conduct(cli: Cli) -> None:
    cli.write({"CONTRIBUTING.md": "- Never edit `db/schema.sql`.\n- Keep the suite green.\n"})
    cli.ok("import", "instructions", "CONTRIBUTING.md")
    cli.ok("correct", SAID)
    task = next(one for one in tasks(cli) if SAID in str(one["evidence"]))
    item = next(n for n, one in enumerate(task["evidence"], 1) if one["text"] == SAID)
    assert answer(cli, checked(item=item), task=task).code == 0
    for proposal in cli.items("proposals"):
        if proposal["check"]["kind"] in ("forbid", "require"):
            cli.ok("proposals", "show", proposal["id"])
            cli.ok("proposals", "approve", proposal["id"], "--enforce")
    assert Agent(cli).runs("git push").decision == "deny"


def take_other_levels(cli: Cli) -> None:
    rule = "statement: Use rg.\ncheck: {kind: command, command: ack, rewrite: rg}\n"
    cli.write({"../house/pack.yaml": "name: house\n", "../house/rules/rg.yaml": rule})
    digest = cli.run("packs", "add", "../house", "--json").json["digest"]
    cli.ok("packs", "add", "../house", "--approve", digest)
    (proposal,) = cli.ok("correct", "never run `git stash`", "--json").json["proposals"]
    cli.ok("proposals", "show", proposal["id"])
    cli.ok("proposals", "approve", proposal["id"], "--personal", "--enforce")


def packed_database(home: Path) -> bytes:
    with closing(sqlite3.connect(home / DATABASE_FILE)) as database, TemporaryDirectory() as folder:
        database.execute("VACUUM INTO ?", [str(copy := Path(folder, "copy"))])
        return gzip.compress(copy.read_bytes(), mtime=0)


def kept_records(journal: Path, scratch: Path) -> str:
    """What a cluster keeps in Kafka of that journal, with one dead letter."""
    with cluster(scratch, project="shop") as team:
        team.cli.ok("import", "journal", str(journal))
        assert team.cli.run("ingest", "-", stdin='{"path": "half a row"}\n').code == 1
        team.await_publishing()
        topics = {team.broker.name_of(topic): topic for topic in KEPT}
        options = {"auto_offset_reset": "earliest", "consumer_timeout_ms": 5000}
        with closing(KafkaConsumer(*topics, **options, **team.broker.client_options())) as records:
            rows = [[topics[one.topic], one.key.decode(), one.value.decode()] for one in records]
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def record(target: Path, scratch: Path) -> None:
    live(cli := shop(scratch))
    target.mkdir()
    (target / "journal.jsonl").write_text(cli.ok("export").stdout)
    (target / "listings.json").write_text(json.dumps(listings(cli), indent=1) + "\n")
    (target / f"{DATABASE_FILE}.gz").write_bytes(packed_database(cli.home))
    (target / "personal.db.gz").write_bytes(packed_database(cli.home / "personal"))
    cli.ok("personal", "export", str(target / "personal.yaml"))
    shutil.copy(cli.folder / ".rulewheel/rules.json", target)
    for folder in ("rules", "packs"):
        shutil.copytree(cli.folder / ".rulewheel" / folder, target / folder)
    topics = kept_records(target / "journal.jsonl", scratch / "cluster")
    (target / "topics.jsonl.gz").write_bytes(gzip.compress(topics.encode(), mtime=0))
    Agent(cli).hears("use pnpm instead of npm")
    (spooled,) = cli.home.rglob("spool/*")
    shutil.copy(spooled, target / "spool.jsonl")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        record(FOLDER / version("rulewheel"), Path(temporary))
