"""What each release stored. Those folders are never changed."""

import gzip
import json
from contextlib import closing
from pathlib import Path

import pytest

from rulewheel.events.envelope import Topic
from rulewheel.kafka.producer import Message, Producer
from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.hooks.agents import Agent
from tests.releases.record import FOLDER, listings, shop
from tests.support.cli import Cli
from tests.support.cluster import cluster
from tests.support.samples import MISTAKE, timeout


def releases_with(name: str):
    folders = sorted(file.parent for file in FOLDER.glob(f"[0-9]*/{name}"))
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def unpack(packed: Path, home: Path) -> None:
    if packed.exists():
        home.mkdir(parents=True, exist_ok=True)
        (home / DATABASE_FILE).write_bytes(gzip.decompress(packed.read_bytes()))


def check_out(release: Path, cli: Cli) -> None:
    """The files that it had committed."""
    files = (file for glob in ("rules.json", "rules/*", "packs/*") for file in release.glob(glob))
    cli.write({f".rulewheel/{file.relative_to(release)}": file.read_bytes() for file in files})


def as_then(now, then):
    """Without the fields that were added since."""
    if isinstance(then, dict):
        return {name: as_then(now[name], value) for name, value in then.items()}
    return (
        [as_then(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now
    )


@releases_with("journal.jsonl")
def test_its_database_and_its_journal_open_whole_and_go_on(release: Path, tmp_path: Path) -> None:
    opened, imported = shop(tmp_path / "opened"), shop(tmp_path / "imported")
    unpack(release / f"{DATABASE_FILE}.gz", opened.home)
    imported.ok("import", "journal", str(release / "journal.jsonl"))
    for cli in (opened, imported) if (release / "packs").exists() else ():
        check_out(release, cli)
        unpack(release / "personal.db.gz", cli.home / "personal")
    then = json.loads((release / "listings.json").read_text())
    assert as_then(listings(opened), then) == as_then(listings(imported), then) == then
    assert opened.digest() == imported.digest()
    opened.ok("reconcile", "--check")
    opened.ingest([timeout(4)])
    assert "timeout-4" in opened.only("proposals")["evidence_correction_ids"]


@releases_with("rules.json")
def test_its_bundle_is_enforced_and_its_spool_is_drained(release: Path, tmp_path: Path) -> None:
    cli = shop(tmp_path)
    check_out(release, cli)
    cli.write({"new.py": MISTAKE})
    assert cli.run("check", "new.py").code == 1
    assert Agent(cli).writes("other.py", MISTAKE).decision == "deny"
    (spool,) = cli.home.rglob("spool")
    (spool / "1.corrections.jsonl").write_bytes((release / "spool.jsonl").read_bytes())
    assert "pnpm" in cli.only("proposals")["statement"]


@releases_with("personal.yaml")
def test_its_conduct_pack_and_personal_rules_still_hold(release: Path, tmp_path: Path) -> None:
    check_out(release, cli := shop(tmp_path))
    carried = ("personal", "import", str(release / "personal.yaml"))
    cli.ok(*carried, "--approve", cli.run(*carried, "--json").json["digest"])

    assert {rule["level"] for rule in cli.items("rules")} == {"project", "pack", "personal"}
    for command in ("git push", "rm db/schema.sql", "git stash"):
        assert Agent(cli).runs(command).decision == "deny"


@releases_with("topics.jsonl.gz")
def test_its_topics_restore_an_empty_postgres(release: Path, tmp_path: Path) -> None:
    unpack(release / f"{DATABASE_FILE}.gz", (embedded := shop(tmp_path / "embedded")).home)
    rows = map(json.loads, gzip.decompress((release / "topics.jsonl.gz").read_bytes()).splitlines())
    with cluster(tmp_path, worker=False, project="shop") as team:
        with closing(Producer(team.broker)) as producer:
            producer.send(
                [Message(Topic(to), key, body.encode(), "shop") for to, key, body in rows]
            )

        team.cli.ok("rebuild", "--from-topics")

        assert team.cli.digest() == embedded.digest()
        assert len(team.cli.items("dead-letters")) == 1
