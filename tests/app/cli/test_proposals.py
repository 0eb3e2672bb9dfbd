import re

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import preference, utcnow, utcnows


def proposed(cli: Cli) -> str:
    cli.ingest(utcnows())
    return str(cli.only("proposals")["id"])


@pytest.mark.in_a_cluster_too
def test_the_third_correction_makes_a_proposal_and_more_join_it(cli: Cli) -> None:
    cli.ingest(utcnows(2))
    assert cli.items("proposals") == []
    first = proposed(cli)
    cli.ingest([utcnow(3)])
    grown = cli.only("proposals")
    assert (grown["id"], len(grown["evidence_correction_ids"])) == (first, 4)


def test_a_dismissed_proposal_returns_only_on_enough_new_evidence(cli: Cli) -> None:
    id_ = proposed(cli)
    for _ in range(2):
        cli.ok("proposals", "dismiss", id_[:6], "--reason", "Not ours.")
    cli.ingest(utcnows(5))
    cli.ok("sweep")
    cli.ok("rebuild")
    assert cli.items("proposals") == []
    assert "already dismissed" in cli.run("proposals", "approve", id_).stderr
    cli.ingest([utcnow(5)])
    assert cli.only("proposals")["evidence_correction_ids"] == [f"utcnow-{n}" for n in (3, 4, 5)]


def test_opposite_preferences_are_shown_as_conflicts(cli: Cli) -> None:
    cli.ingest([preference("pip", "uv"), preference("uv", "pip")])
    one, opposite = cli.items("proposals")
    conflicts = cli.ok("proposals", "show", one["id"], "--json").json["conflicts"]
    assert [conflict["id"] for conflict in conflicts] == [opposite["id"]]


def test_the_preview_has_six_sections_with_diffs_and_the_back_test(cli: Cli) -> None:
    shown = cli.ok("proposals", "show", proposed(cli)).stdout
    assert re.findall(r"^(\d)\. ", shown, re.MULTILINE) == list("123456")
    assert "- invoice.seen = datetime.utcnow()" in shown
    assert "catches 3 of 3 originals, 0 of 3 corrected" in shown


def test_only_someone_who_was_shown_it_approves_and_a_repeat_changes_nothing(cli: Cli) -> None:
    id_ = proposed(cli)
    cli.using(actor="reviewer").ok("proposals", "show", id_)
    assert cli.run("proposals", "approve", id_).code == 1
    assert cli.items("rules") == []
    rule_id, approved = cli.approve(id_), cli.digest()
    assert "Already approved" in cli.ok("proposals", "approve", id_).stdout
    assert cli.digest() == approved
    listed = cli.ok("rules", "list", "--json").json
    (rule,) = listed["items"]
    assert (listed["total"], rule["id"], rule["maturity_level"]) == (1, rule_id, "experimental")
    assert "utcnow" in rule["statement"]


@pytest.mark.in_a_cluster_too
def test_an_edit_or_new_evidence_makes_a_preview_stale(cli: Cli) -> None:
    id_ = proposed(cli)
    cli.ok("proposals", "show", id_)
    cli.using(actor="reviewer").ok("proposals", "edit", id_, "--severity", "high")
    assert "has changed" in cli.run("proposals", "approve", id_).stderr
    cli.ok("proposals", "show", id_)
    cli.ingest([utcnow(3)])
    assert cli.run("proposals", "approve", id_).code == 1
    assert cli.ok("export").stdout.count("command.refused") == 2
    assert cli.approve(id_) == cli.only("rules")["id"]


@pytest.mark.in_a_cluster_too
def test_twenty_approvals_at_once_make_one_rule(cli: Cli) -> None:
    id_ = proposed(cli)
    cli.ok("proposals", "show", id_)
    results = cli.at_once([("proposals", "approve", id_, "--json")] * 20)
    assert {(result.code, result.stderr) for result in results} == {(0, "")}
    assert {result.json["rule_id"] for result in results} == {cli.only("rules")["id"]}
    assert cli.ok("export").stdout.count("proposal.approved") == 1


@pytest.mark.in_a_cluster_too
def test_a_persons_edits_survive_later_evidence(cli: Cli) -> None:
    edits = "--statement", "Use aware times.", "--pattern", "$M.utcnow()"
    cli.ok("proposals", "edit", proposed(cli), *edits)
    cli.ingest([utcnow(3)])
    item = cli.only("proposals")
    assert (item["statement"], item["backtest"]["caught"]) == ("Use aware times.", 4)
    assert item["check"]["rules"][0]["rule"] == {"pattern": "$M.utcnow()"}


def test_wrong_calls_exit_2_and_unknown_ids_exit_1(cli: Cli) -> None:
    id_ = proposed(cli)
    assert cli.run("proposals", "show", "absent").code == 1
    assert cli.run("proposals", "show", "%").code == 1
    assert cli.run("proposals", "edit", id_).code == 2
    assert cli.run("proposals", "edit", id_, "--statement", " ").code == 2
    assert cli.run("proposals", "dismiss", id_, "--reason", "x" * 5000).code == 2
    assert cli.run("ingest", "absent.jsonl").code == 2


def test_the_preview_says_that_a_command_is_rewritten_even_while_experimental(cli: Cli) -> None:
    cli.ingest([preference()])
    shown = cli.ok("proposals", "show", cli.only("proposals")["id"]).stdout
    assert "rewritten at once, even while the rule is experimental" in shown


def test_approval_by_keyboard_writes_the_files_that_the_preview_named(
    cli: Cli, repository: Repository
) -> None:
    project = cli.ok("proposals", "show", proposed(cli), "--json").json["project_id"]
    repository.write({"rulewheel.yaml": f"project: {project}\n"})
    shown = cli.ok("review", stdin="a\n").stdout
    assert "the pattern scanner, .rulewheel/ast-grep/rules" in shown
    assert "utcnow" in next((cli.folder / ".rulewheel/ast-grep/rules").iterdir()).read_text()
    cli.ok("sync", "--check")
