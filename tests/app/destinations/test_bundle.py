import json
import shutil

import pytest

from tests.app.destinations.team import BUNDLE, NO_EVAL, NO_PRINT, RULES, Checkout, code_check
from tests.support.samples import remark


def share_journal(source, target):
    target.cli.ok("import", "journal", "-", stdin=source.cli.ok("export").stdout)


def test_a_fresh_clone_enforces_the_committed_rules_and_sync_removes_nothing(mine, tmp_path):
    mine.add(*NO_PRINT, "--scope", "*.py")
    mine.add("Run the tests before committing.")
    clone = mine.clone(tmp_path / "ci")
    clone.cli.ok("sync", "--check")
    clone.cli.ok("sync")
    assert clone.files() == mine.files()
    assert clone.flagged_lines() == [1]


def test_a_committed_rule_that_blocks_fails_the_gate(mine):
    check = code_check("python", {"pattern": "eval($A)"})
    mine.inherit({"statement": "No eval.", "check": check, "shadow": False, "blocks": True})
    mine.cli.write({"app.py": "eval(text)\n"})
    assert mine.cli.run("check").code == 1


def test_a_teammate_who_knows_one_rule_keeps_and_enforces_the_others(mine, tmp_path):
    first = mine.add(*NO_PRINT)
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ingest([remark(0)])
    assert theirs.flagged_lines() == [1]
    second = theirs.add(*NO_EVAL)
    assert {rule["id"] for rule in theirs.bundle()["rules"]} == {first, second}
    assert theirs.flagged_lines() == [1, 2]
    assert "Log, do not print." in theirs.text("AGENTS.md")


def test_a_later_committed_revision_or_retirement_beats_an_older_journal(mine, tmp_path):
    edited, retired = mine.add(*NO_PRINT), mine.add(*NO_EVAL)
    theirs = mine.clone(tmp_path / "theirs")
    share_journal(mine, theirs)
    mine.cli.ok("rules", "edit", edited, "--statement", "Use the logger.", "--reason", "Test.")
    mine.cli.ok("rules", "retire", retired, "--reason", "Test.")
    mine.commit()
    theirs.repository.git("pull", "--quiet")
    theirs.cli.ok("sync")
    assert theirs.files() == mine.files()
    theirs.cli.write({"app.py": "print(1)\neval(text)\n"})
    assert [finding["message"] for finding in theirs.cli.findings()] == ["Use the logger."]


def test_an_older_journal_undoes_no_promotion_and_no_restoring(mine, tmp_path):
    promoted, restored = mine.add(*NO_PRINT), mine.add(*NO_EVAL)
    mine.cli.ok("rules", "retire", restored, "--reason", "Test.")
    theirs = mine.clone(tmp_path / "theirs")
    share_journal(mine, theirs)
    mine.cli.ok("rules", "promote", promoted, "--reason", "Test.")
    mine.cli.ok("rules", "restore", restored, "--reason", "Test.")
    mine.commit()
    theirs.repository.git("pull", "--quiet")
    theirs.cli.ok("sync", "--check")
    assert [(rule["id"], rule["maturity"]) for rule in theirs.bundle()["rules"]] == [
        (promoted, "stable"),
        (restored, "experimental"),
    ]


def test_a_retired_rule_leaves_every_file_and_a_restored_one_returns(mine):
    mine.cli.write({".cursor/keep": "", "CLAUDE.md": "Mine.\n"})
    own = set(mine.files())
    rule_id = mine.add(*NO_PRINT, "--scope", "src/**")
    holders = mine.holding("Log, do not print.")
    mine.cli.ok("rules", "retire", rule_id, "--reason", "Test.")
    assert set(mine.files()) == own | {
        BUNDLE,
        ".rulewheel/project",
        ".gitattributes",
        mine.only_file(),
    }
    assert (mine.holding("Log, do not"), mine.text("CLAUDE.md")) == (set(), "Mine.\n")
    mine.cli.ok("rules", "restore", rule_id, "--reason", "Test.")
    assert mine.holding("Log, do not print.") == holders


def test_checks_corrections_links_and_rebuilds_leave_the_files_in_step(mine):
    first, second = mine.add(*NO_PRINT), mine.add(*NO_EVAL)
    mine.flagged_lines()
    mine.cli.ingest([remark(0)])
    mine.cli.ok("rules", "link", first, "REFINES", second)
    mine.cli.ok("rebuild")
    mine.cli.ok("sync", "--check")


def test_sync_check_names_what_was_changed_by_hand_and_writes_nothing(mine):
    mine.add(*NO_PRINT)
    synced = mine.files()
    mine.cli.write({p: mine.text(p).replace("Log,", "Do") for p in ["AGENTS.md"]})
    edited, result = mine.files(), mine.cli.run("sync", "--check", "--json")
    assert (result.code, result.json["written"]) == (1, ["AGENTS.md"])
    assert mine.files() == edited
    mine.cli.ok("sync")
    assert mine.files() == synced


@pytest.mark.parametrize(
    ("path", "damage", "cause"),
    [
        (BUNDLE, lambda text: text[:20], "damaged"),
        (BUNDLE, lambda _: "{}", "damaged"),
        (BUNDLE, lambda text: text.replace('"format": 3', '"format": 9'), "9, which needs a newer"),
        (BUNDLE, lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> a\n", "merge conflict"),
        (None, lambda _: "", "damaged"),
        (None, lambda text: text.replace("python", "cobol"), "no grammar"),
        (None, lambda text: text.replace("kind: code", "kind: new"), "or a newer Rulewheel"),
        (None, lambda text: f"{text}scope: [*.py]\n", "quotes"),
    ],
)
def test_a_damaged_bundle_is_an_error_and_is_left_alone(mine, path, damage, cause):
    mine.add(*NO_PRINT)
    path = path or mine.only_file()
    mine.cli.write({path: damage(mine.text(path))})
    before = mine.files()
    for command in ("check", "sync"):
        result = mine.cli.run(command)
        assert (result.code, cause in result.stderr) == (1, True)
    assert mine.files() == before


def test_a_bundle_of_an_older_format_stays_so_until_a_rule_changes_or_a_sync_is_asked_for(mine):
    mine.inherit({"statement": "Keep functions short."})
    assert BUNDLE not in mine.cli.run("sync", "--check", "--json").json["written"]
    mine.cli.ok("sync")
    assert json.loads(mine.text(BUNDLE))["format"] == 3
    assert "statement: Keep functions short." in mine.text(mine.only_file())


@pytest.mark.parametrize("missing", [BUNDLE, ".rulewheel/project"])
def test_a_clone_that_lacks_the_bundle_or_the_id_never_passes(mine, tmp_path, missing):
    mine.add(*NO_PRINT)
    mine.cli.write({missing: None})
    theirs = mine.clone(tmp_path / "theirs")
    theirs.cli.ingest([remark(0)])
    assert [theirs.cli.run(command).code for command in ("check", "sync")] == [1, 1]
    assert theirs.files() == mine.files()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_bundle_and_the_id_are_read_however_they_were_saved(mine, tmp_path, encoding):
    mine.add(*NO_PRINT)
    for path in (BUNDLE, ".rulewheel/project", mine.only_file()):
        mine.cli.write({path: mine.text(path).replace("\n", "\r\n").encode(encoding)})
    clone = mine.clone(tmp_path / "ci")
    assert clone.flagged_lines() == [1]
    clone.cli.ok("sync", "--check")


def test_a_worktree_has_the_same_rules_and_another_repository_none(mine, tmp_path):
    mine.commit()
    mine.repository.git("branch", "older")
    mine.add(*NO_PRINT)
    clone = mine.clone(tmp_path / "ci")
    clone.repository.git("worktree", "add", "../b", "older")
    deep = Checkout(clone.cli.within(clone.top.parent / "b/src"), clone.repository)
    assert deep.flagged_lines() == [1]
    other = Checkout.new(tmp_path / "other")
    assert Checkout(mine.cli.within(other.top), other.repository).flagged_lines() == []


def test_an_archive_without_git_has_the_rules_and_their_scopes(mine):
    mine.add(*NO_PRINT, "--scope", "/src/*.py")
    shutil.rmtree(mine.top / ".git")
    assert Checkout(mine.cli.within(mine.top / "src"), mine.repository).flagged_lines() == [1]


def test_another_project_never_overwrites_the_bundle(mine):
    mine.add(*NO_PRINT)
    before = mine.files()
    elsewhere = Checkout(mine.cli.using(project="elsewhere"), mine.repository)
    elsewhere.add(*NO_EVAL)
    assert "holds project" in elsewhere.cli.run("sync").stderr
    assert mine.files() == before


def test_approval_writes_only_in_the_projects_own_repository(mine, tmp_path):
    loose = mine.cli.within(tmp_path / "loose")
    for cli in (loose, mine.cli.using(project="elsewhere"), mine.cli.using(auto_sync="false")):
        person = Checkout(cli, mine.repository)
        proposal = person.propose(*NO_PRINT)
        assert "writes no file here" in cli.ok("proposals", "show", proposal).stdout
        cli.approve(proposal)
        assert person.files() == {}
    loose.ok("sync")
    assert len(list((loose.folder / RULES).iterdir())) == 1


def test_an_unknown_named_project_gets_no_empty_bundle(mine):
    assert "unknown here" in mine.cli.using(project="elsewhere").run("sync").stderr
    assert mine.files() == {}
