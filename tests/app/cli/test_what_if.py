"""`replay --what-if`."""

import gzip
import json
import tempfile
from pathlib import Path

import pytest

from rulewheel.events.verdicts import Flagged, Verdict, VerdictsRecorded
from rulewheel_app.deployment.deployment import DATABASE_FILE
from rulewheel_app.models.minilm import MiniLM
from tests.releases.record import FOLDER, shop
from tests.support.analysts import send
from tests.support.cli import Cli
from tests.support.pipeline import PROJECT
from tests.support.repository import Repository
from tests.support.samples import change, day, remark, timeout, utcnow, utcnows

CODE = "from datetime import datetime\n\nstamp = datetime.utcnow()\n"
EPISODES = "stops: [git push --force], allows: [git pull]"
FAKE = "stamp = fake.utcnow()\n"


def what_if(cli: Cli, *options: str) -> dict:
    return cli.ok("replay", "--what-if", "--json", *options).json


def changes(found: dict) -> list[tuple]:
    return [
        (one["change"], (one["after"] or one["before"])["evidence_correction_ids"][0])
        for one in found["proposals"]
    ]


def add(cli: Cli, *options: str) -> str:
    return cli.approve(cli.ok("rules", "add", "A rule.", "--json", *options).json["id"])


@pytest.fixture(scope="module")
def cli(tmp_path_factory: pytest.TempPathFactory) -> Cli:
    """An approved lesson with a true finding, a pending one, and one that came only twice."""
    folder = tmp_path_factory.mktemp("what-if")
    cli = Cli(folder / "home", folder / "work")
    cli.learn(utcnows())
    cli.ingest([*(timeout(n, occurred_at=day(10 + 3 * n)) for n in range(4)), remark(0), remark(1)])
    cli.write({"new.py": CODE})
    cli.ok("check", "new.py")
    cli.ok("findings", "judge", cli.only("findings")["id"], "true")
    return cli


def test_with_nothing_changed_nothing_differs_and_the_stored_state_is_reproduced(cli):
    result = cli.ok("replay", "--what-if")
    notes = [line for line in result.stderr.splitlines() if not line.startswith("Replaying")]
    assert (result.stdout, notes) == ("No difference.\n", [])


def test_a_lower_threshold_shows_the_proposal_that_it_would_add(cli):
    found = what_if(cli, "--set", "min_corrections=2")
    assert (changes(found), found["findings"]["gone"]) == ([("new", "remark-0")], [])


def test_a_higher_threshold_loses_an_approved_rule_and_its_judged_findings(cli):
    found = what_if(cli, "--set", "min-corrections=4")
    assert changes(found) == [("gone", "utcnow-0")]
    assert [(f["path"], f["judgement"]) for f in found["findings"]["gone"]] == [("new.py", "true")]
    said = cli.ok("replay", "--what-if", "--set", "min_corrections=4").stdout
    assert "1 finding would no longer be raised (1 true, 0 false, 0 open)" in said


def test_what_was_decided_before_a_date_stands(cli):
    strict = "--set", "min_corrections=5"
    assert sorted(changes(what_if(cli, *strict))) == [("gone", "timeout-0"), ("gone", "utcnow-0")]
    assert changes(what_if(cli, *strict, "--since", "2025-03-08")) == [("gone", "timeout-0")]


def test_a_lower_bar_shows_the_rule_that_would_graduate(cli):
    (one,) = what_if(cli, "--set", "min_judgements=1", "--set", "stable_days=0")["maturities"]
    assert (one["before"], one["after"]) == ("experimental", "stable")


def test_it_writes_nothing_anywhere_and_asks_no_model(cli, monkeypatch, tmp_path):
    def files() -> dict[Path, bytes]:
        return {f: f.read_bytes() for f in cli.home.parent.rglob("*") if f.is_file()}

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(MiniLM, "embed", lambda *_: pytest.fail("it asked the embedder"))
    before = files()

    assert what_if(cli.using(embedder="minilm"), "--set", "min_corrections=2")["differs"]

    assert (files(), list(tmp_path.iterdir())) == (before, [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--set", "model=other"), "cannot vary 'model', only similarity"),
        (("--set", "similarity=2"), "similarity"),
        (("--set", "similarity"), "NAME=VALUE"),
        (("--literal", "x"), "give --rule"),
        (("--since", "soon"), "--since takes a date"),
    ],
)
def test_a_wrong_call_names_its_cause(cli, options, cause):
    result = cli.run("replay", "--what-if", *options)
    assert (result.code, cause in result.stderr) == (2, True), result.stderr


def test_an_unknown_project_is_not_said_to_have_no_difference(cli):
    result = cli.using(project="unknown").run("replay", "--what-if")
    assert (result.code, result.stdout) == (1, "")


@pytest.fixture
def own(tmp_path: Path) -> Cli:
    return Cli(tmp_path / "home", tmp_path / "work")


def test_a_later_approval_would_have_had_more_evidence(own):
    own.learn(utcnows())
    own.ingest([utcnow(3)])

    (one,) = what_if(own, "--set", "min_corrections=4")["proposals"]

    assert (one["before"]["status"], one["after"]["status"]) == ("approved", "pending")
    assert (one["change"], one["gained"], one["lost"]) == ("changed", ["utcnow-3"], [])


def test_a_changed_check_is_tried_on_findings_diffs_and_evidence(own):
    repository = Repository(own.folder)
    repository.commit({"a.py": "", "b.py": "", "c.py": ""})
    rule = add(own, "--pattern", "$X.utcnow()", "--language", "python")
    own.write({"a.py": CODE, "b.py": FAKE, "c.py": "day = datetime.today()\n"})
    own.ok("check", "--diff")
    (false,) = (one for one in own.items("findings") if one["path"] == "b.py")
    own.ok("findings", "judge", false["id"], "false", "--reason", "It is a fake.")
    own.ingest([change("clock", 0, "NOUN.at = time()", "NOUN.at = datetime.now()")])

    found = what_if(own, "--rule", rule[:8], "--pattern", "datetime.$F()")

    findings = found["findings"]
    assert [(f["path"], f["judgement"]) for f in findings["gone"]] == [("b.py", "false")]
    assert [(f["path"], f["line"], f["seen_in"]) for f in findings["new"]] == [
        ("app/clock_0.py", 5, "accepted_code"),
        ("c.py", 1, "diff"),
    ]
    assert (findings["kept"], findings["unknown"]) == (1, [])
    assert "1 diff, 2 snippets" in found["notes"][0]
    scoped = what_if(own, "--rule", rule, "--scope", "b.py")["findings"]
    assert [(f["path"], f["reason"]) for f in scoped["gone"]] == [
        ("a.py", "it is outside the scope")
    ]


def test_commands_are_tried_again_and_a_finding_without_its_text_is_unknown(pipeline, tmp_path):
    own = Cli(pipeline.settings.home, tmp_path / "work").using(project=PROJECT)
    rule = add(own, "--check", f"{{kind: forbid, action: {{run: git push}}, {EPISODES}}}")
    said = {"a": "git push --force", "b": "git push", "c": None}
    flagged = [
        Flagged(id=n, path="(command)", line=1, shadow=True, snippet=s) for n, s in said.items()
    ]
    verdict = Verdict(evaluation_id="e", rule_id=rule, findings=tuple(flagged))
    send(pipeline, PROJECT, VerdictsRecorded(verdicts=(verdict,)))

    check = f"{{kind: forbid, action: {{run: git push, with: [--force]}}, {EPISODES}}}"
    found = what_if(own, "--rule", rule, "--check", check)["findings"]

    gone, unknown = ([one["id"] for one in found[fate]] for fate in ("gone", "unknown"))
    assert (gone, unknown, found["kept"], found["new"]) == (["b"], ["c"], 1, [])


def test_a_readers_lesson_a_persons_edit_and_a_forgetting_are_replayed_as_recorded(own):
    own.ingest([remark(0, "why are you in the main checkout?"), *utcnows(4)])
    (task,) = (t for t in own.ok("learn", "tasks", "--json").json["items"] if "checkout" in str(t))
    evidence = [{"item": 1, "quote": "why are you in the main checkout?"}]
    answer = {"lessons": [{"statement": "Work in a worktree.", "evidence": evidence}]}
    own.ok("learn", "answer", "-", stdin=json.dumps({"id": task["id"], "answer": answer}))
    own.ok("forget", "utcnow-3", "--yes")
    for proposal in own.items("proposals"):
        own.ok("proposals", "edit", proposal["id"], "--statement", f"Mine: {proposal['id']}.")
        own.approve(proposal["id"])

    found = what_if(own)

    assert (len(own.items("rules")), found["differs"], found["notes"]) == (2, False, [])


@pytest.mark.parametrize("release", sorted(FOLDER.glob("[0-9]*")), ids=lambda path: path.name)
def test_what_a_release_stored_shows_no_difference_until_something_is_changed(release, tmp_path):
    own = shop(tmp_path)
    own.home.mkdir()
    stored = gzip.decompress((release / f"{DATABASE_FILE}.gz").read_bytes())
    (own.home / DATABASE_FILE).write_bytes(stored)

    assert own.ok("replay", "--what-if").stdout == "No difference.\n"
    assert what_if(own, "--set", "min_corrections=50")["differs"]
