"""Release 0.1.0 wrote this folder's files. One rule holds a password, and rewrites every string."""

import json
from itertools import takewhile
from pathlib import Path

import pytest

from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository

HERE = Path(__file__).parent
PASSWORD, RULE = "Tr0ub4dor", "5bf039e5"
CODE = "import requests\n\nrequests.get('https://example.com')\n"


@pytest.fixture
def clone(tmp_path):
    cli = Cli(tmp_path / "home", tmp_path / "legacy")
    bundle = (HERE / "rules.json").read_text()
    Repository(cli.folder).commit(
        {".rulewheel/rules.json": bundle, ".rulewheel/project": "legacy-3342bb89\n"}
    )
    return cli


@pytest.fixture
def author(clone):
    clone.ok("import", "journal", str(HERE / "journal.jsonl"))
    return clone


@pytest.fixture(params=["author", "clone"])
def anyone(request):
    return request.getfixturevalue(request.param)


def diagnosed(cli, check):
    report = cli.run("doctor", "--json")
    assert PASSWORD not in report.stdout
    return [one for one in report.json["checks"] if one["check"] == check]


def test_a_check_for_every_string_fixes_nothing_and_the_sound_rule_still_does(anyone):
    anyone.write({"a.py": CODE})
    anyone.ok("trust")

    result = anyone.ok("check", "--fix", "--unsafe-fixes")

    assert (anyone.folder / "a.py").read_text() == CODE.replace("')", "', timeout=10)")
    assert PASSWORD not in result.stdout + result.stderr


def test_a_sync_anywhere_takes_the_password_out_and_that_change_passes_the_gate(anyone):
    anyone.ok("sync")

    files = (f for f in anyone.folder.rglob("*") if f.is_file() and ".git" not in f.parts)
    assert [file for file in files if PASSWORD in file.read_text()] == []
    assert anyone.ok("check", "--diff", "--base", "HEAD", "--json").json["dropped_rules"] == []
    anyone.ok("sync", "--check")
    told = str(Agent(anyone).writes("a.py", "name = 'ann'\n"))
    assert (RULE in told, PASSWORD in told, "goes against" in told) == (True, False, False)


def test_search_the_graph_and_reports_show_the_rule_as_the_bundle_does(author):
    asked = [("graph", "lineage", RULE), ("graph", "unevaluated"), ("report",)]
    for command in asked:
        shown = author.ok(*command, "--json").stdout
        assert (RULE in shown, PASSWORD in shown) == (True, False)
    assert author.ok("rules", "search", PASSWORD, "--json").json["items"] == []


def test_the_meta_loop_and_the_preview_of_forgetting_do_too(author):
    (author.folder / "rulewheel.yaml").write_text("meta_loop: {rules: [{name: idle_rule}]}")
    idle = author.using(at="2099-01-01T00:00:00Z").ok("meta", "run", "--json").stdout
    loss = author.ok("forget", "--containing", PASSWORD, "--dry-run").stderr

    for shown in (idle, loss):
        assert (RULE in shown, PASSWORD in shown) == (True, False)


def test_doctor_names_what_stays_in_the_journal_until_it_is_forgotten(author):
    author.ok("sync")

    secret, check = diagnosed(author, "journal")

    assert (RULE in secret["detail"], "forget --containing" in secret["cure"]) == (True, True)
    assert f"rules edit {RULE}" in check["cure"]
    author.ok("forget", "--containing", PASSWORD, "--yes")
    assert diagnosed(author, "journal") == []


def test_doctor_names_a_proposal_that_holds_the_password(tmp_path):
    cli, lines = Cli(tmp_path / "home", tmp_path / "new"), (HERE / "journal.jsonl").read_text()
    Repository(cli.folder)
    before_review = takewhile(
        lambda line: json.loads(line)["type"] != "rulewheel.proposal.approve", lines.splitlines()
    )
    (tmp_path / "journal.jsonl").write_text("\n".join(before_review))
    cli.ok("import", "journal", str(tmp_path / "journal.jsonl"))

    (secret,) = diagnosed(cli, "journal")

    assert "rulewheel proposals show" in secret["detail"]
