from datetime import UTC, datetime, timedelta
from typing import Any

import pytest

from tests.support.cli import Cli
from tests.support.samples import MISTAKE, utcnow, utcnows

pytestmark = pytest.mark.embedded_only


def tomorrow() -> str:
    return (datetime.now(UTC) + timedelta(days=1)).isoformat()


def revised(cli: Cli, kind: str) -> Any:
    """Approve the one proposal, which must be of this kind, and return the one rule."""
    before, proposal = cli.only("rules"), cli.only("proposals")
    assert (proposal["analysis_type"], proposal["rule_id"]) == (kind, before["id"])
    assert cli.items("corrections")[0]["analysis_type"] == kind
    assert cli.approve(proposal["id"]) == before["id"]
    assert cli.items("proposals") == []
    rule = cli.only("rules")
    assert rule["revision"] == 2
    return rule


def learn_with(cli: Cli, *edits: str) -> None:
    cli.ingest(utcnows())
    proposal = cli.only("proposals")
    assert proposal["analysis_type"] == "new_rule"
    cli.ok("proposals", "edit", proposal["id"], *edits)
    cli.approve(proposal["id"])


def test_corrections_that_the_check_missed_widen_it(cli: Cli) -> None:
    learn_with(cli, "--pattern", "invoice.seen = datetime.utcnow()")
    cli.write({"new.py": utcnow(4)["before"]})
    assert cli.findings("new.py") == []
    cli.ingest(utcnows(first=3))
    revised(cli, "improve_existing")
    assert len(cli.findings("new.py")) == 1


def test_only_a_mistake_made_after_approval_rewords_the_rule(cli: Cli) -> None:
    cli.learn(utcnows())
    statement = cli.only("rules")["statement"]
    cli.ingest(utcnows(first=3))
    assert cli.items("proposals") == []
    cli.ingest(utcnows(first=6, occurred_at=tomorrow()))
    assert cli.only("proposals")["evidence_correction_ids"] == [f"utcnow-{n}" for n in (6, 7, 8)]
    assert revised(cli, "improve_existing")["statement"] != statement


def test_corrections_outside_the_scope_widen_it(cli: Cli) -> None:
    learn_with(cli, "--scope", "app/**")
    cli.write({"jobs/new.py": MISTAKE, "docs/new.py": MISTAKE})
    assert cli.findings(".") == []
    cli.ingest(utcnow(number, path=f"jobs/job{number}.py") for number in (3, 4, 5))
    revised(cli, "adjust_scope")
    assert [finding["path"] for finding in cli.findings("jobs", "docs")] == ["jobs/new.py"]


def test_an_edited_revision_can_still_be_approved_after_its_rule_has_changed(cli: Cli) -> None:
    rule = cli.learn(utcnows())
    cli.ingest(utcnows(first=3, occurred_at=tomorrow()))
    proposal = cli.only("proposals")["id"]
    cli.ok("proposals", "edit", proposal, "--statement", "Never call utcnow.")
    cli.ok("rules", "edit", rule, "--rationale", "It is naive.", "--reason", "To say why.")
    cli.ok("drain")
    cli.approve(proposal)
    assert (cli.only("rules")["statement"], cli.only("rules")["revision"]) == (
        "Never call utcnow.",
        3,
    )
