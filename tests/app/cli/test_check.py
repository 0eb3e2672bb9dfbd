import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows


def test_a_finding_in_shadow_is_reported_and_exits_0(cli: Cli) -> None:
    rule_id, rule = cli.learn(utcnows()), cli.only("rules")
    cli.write({"new.py": MISTAKE})
    (finding,) = cli.findings("./new.py")
    origin = {"rule_id": rule_id, "proposal_id": rule["proposal_id"], "message": rule["statement"]}
    assert finding.items() >= (origin | {"path": "./new.py", "line": 3, "shadow": True}).items()
    (result,) = cli.ok("check", "new.py", "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"]["startLine"] == 3


def test_pending_proposals_are_tried_on_request_and_nothing_is_recorded(cli: Cli) -> None:
    cli.ingest(utcnows())
    cli.write({"new.py": MISTAKE})

    def journal() -> list[str]:
        """A cluster's daily job may run at any moment."""
        return [line for line in cli.ok("export").stdout.splitlines() if "job.ran" not in line]

    before = journal()
    assert cli.findings("new.py") == []
    (finding,) = cli.findings("new.py", "--pending")
    assert (finding["rule_id"], finding["proposal_id"]) == (None, cli.only("proposals")["id"])
    assert journal() == before


def test_diff_and_staged_report_only_what_is_new(cli: Cli, repository: Repository) -> None:
    cli.learn(utcnows())
    repository.commit({"old.py": MISTAKE})
    repository.stage({"staged.py": MISTAKE})
    repository.write({"old.py": MISTAKE + "later = datetime.utcnow()\n"})
    assert [(f["path"], f["line"]) for f in cli.findings("--staged")] == [("staged.py", 3)]
    assert [f["line"] for f in cli.findings("--diff", "old.py")] == [4]
    assert cli.run("check", "--diff", "--staged").code == 2


def test_fix_mends_the_file(cli: Cli) -> None:
    cli.learn(utcnows())
    cli.write({"new.py": MISTAKE})
    assert cli.findings("new.py", "--fix", "--unsafe-fixes") == []
    assert "stamp = datetime.now(UTC)" in (cli.folder / "new.py").read_text()


@pytest.mark.in_a_cluster_too
def test_a_finding_counts_once_however_often_it_is_seen(cli: Cli) -> None:
    cli.learn(utcnows())
    for text in (MISTAKE, MISTAKE, "\n" + MISTAKE):
        cli.write({"new.py": text})
        cli.ok("check", "new.py")
    rule = cli.only("rules")
    assert (rule["evaluations"], rule["findings"]) == (2, 1)


@pytest.mark.embedded_only
def test_a_named_project_that_is_unknown_here_never_passes(cli: Cli) -> None:
    cli.write({"new.py": MISTAKE})
    named = cli.using(project="elsewhere")
    assert "unknown here" in named.run("check", "new.py").stderr
    named.ok("sweep")  # its timed job must not make the project known
    assert named.run("check", "new.py").code == 1
    assert "no rules yet" in cli.ok("check", "new.py").stderr
