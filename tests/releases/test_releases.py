"""What each release stored. Those folders are never changed."""

import gzip
import json
from pathlib import Path

import pytest

from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.hooks.agents import Agent
from tests.releases.record import FOLDER, listings, shop
from tests.support.samples import MISTAKE, timeout

pytestmark = pytest.mark.parametrize("release", sorted(FOLDER.glob("[0-9]*")), ids=lambda p: p.name)


def as_then(now, then):
    """Without the fields that were added since."""
    if isinstance(then, dict):
        return {name: as_then(now[name], value) for name, value in then.items()}
    return (
        [as_then(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now
    )


def test_its_database_and_its_journal_open_whole_and_go_on(release: Path, tmp_path: Path) -> None:
    opened, imported = shop(tmp_path / "opened"), shop(tmp_path / "imported")
    opened.home.mkdir()
    (opened.home / DATABASE_FILE).write_bytes(
        gzip.decompress((release / f"{DATABASE_FILE}.gz").read_bytes())
    )
    imported.ok("import", "journal", str(release / "journal.jsonl"))
    then = json.loads((release / "listings.json").read_text())
    assert as_then(listings(opened), then) == as_then(listings(imported), then) == then
    assert opened.digest() == imported.digest()
    opened.ok("reconcile", "--check")
    opened.ingest([timeout(4)])
    assert "timeout-4" in opened.only("proposals")["evidence_correction_ids"]


def test_its_bundle_is_enforced_and_its_spool_is_drained(release: Path, tmp_path: Path) -> None:
    cli = shop(tmp_path)
    cli.write({".rulewheel/rules.json": (release / "rules.json").read_text(), "new.py": MISTAKE})
    assert cli.run("check", "new.py").code == 1
    assert Agent(cli).writes("other.py", MISTAKE).decision == "deny"
    (spool,) = cli.home.rglob("spool")
    (spool / "1.corrections.jsonl").write_bytes((release / "spool.jsonl").read_bytes())
    assert "pnpm" in cli.only("proposals")["statement"]
