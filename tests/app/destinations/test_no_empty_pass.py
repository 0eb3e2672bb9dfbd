"""`check` passes only on what it has looked at, and fixes only what it may."""

import json
import shutil
import sys
from dataclasses import replace

import pytest

from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from tests.app.destinations.team import BUNDLE, code_check

CHECK = code_check("python", {"pattern": "eval($A)"}, fix="int($A)")
RULE = {"statement": "No eval.", "check": CHECK, "scope": ["*.py", "!bin/old"]}
BLOCKING = RULE | {"shadow": False, "blocks": True}
BAD = "eval(x)\n"


@pytest.fixture
def branch(mine):
    mine.inherit(BLOCKING)
    mine.cli.write({"old.py": BAD})
    mine.commit()
    mine.repository.git("switch", "--create", "change")
    return replace(mine, cli=replace(mine.cli, variables={"CI": "1"}))


@pytest.mark.parametrize("options", [["--diff"], ["--staged"], ["--base", "change"]])
def test_ci_fails_a_comparison_that_cannot_see_the_commits(branch, mine, options):
    branch.repository.commit({"new.py": BAD})
    branch.cli.write({"report.sarif": ""})
    result = branch.cli.run("check", *options)
    assert (result.code, "--base" in result.stderr) == (1, True)
    assert "Nothing was checked" in mine.cli.ok("check", *options).stderr


def test_work_that_is_not_staged_is_not_said_to_match_head(branch, mine):
    mine.cli.write({"old.py": BAD * 2})
    assert "nothing is staged" in mine.cli.ok("check", "--staged").stderr


def test_ci_passes_a_change_that_no_rule_concerns(branch):
    branch.repository.commit({"README.md": "Hello.\n"})
    branch.cli.ok("check", "--base", "main")


def test_a_branch_cannot_pass_by_deleting_the_rules(branch, mine):
    shutil.rmtree(branch.top / ".rulewheel")
    branch.cli.write({"new.py": BAD})
    branch.commit()
    result = branch.cli.run("check", "--base", "main", "--json")
    assert (result.code, len(result.json["findings"])) == (1, 1)
    assert [rule["blocks"] for rule in result.json["dropped_rules"]] == [True]
    assert "is gone" in mine.cli.run("check").stderr
    shutil.rmtree(branch.top / ".git")
    assert branch.cli.run("check").code == 1


@pytest.mark.parametrize(
    ("rule", "more", "code"),
    [
        ({"blocks": False}, {}, 1),
        ({"scope": ["nowhere/"]}, {}, 1),
        ({}, {"rules": []}, 1),
        ({"blocks": False, "moves": 1}, {}, 0),
        ({}, {"rules": [], "retired": {"0" * 16: 1}}, 0),
    ],
)
def test_a_weakened_rule_is_reported_and_fails_unless_it_was_decided(branch, rule, more, code):
    branch.inherit(BLOCKING | rule)
    branch.repository.commit({BUNDLE: json.dumps(branch.bundle() | more)})
    result = branch.cli.run("check", "--base", "main")
    assert (result.code, "(No eval.): this change" in result.stdout) == (code, True)


def test_scripts_and_tracked_files_are_checked_whatever_they_are_called(branch):
    script = f"#!/usr/bin/env -S python3.12 -u\n{BAD}"
    files = {"bin/deploy": script, "bin/old": script, "a.pyw": BAD, "build/b.py": BAD}
    branch.repository.commit(files | {".gitignore": "build/\n"})
    branch.cli.write({"build/untracked.py": BAD})
    for options in ([], ["--base", "main"], list(files)):
        found = branch.cli.run("check", "--json", *options).json["findings"]
        assert {finding["path"] for finding in found} - {"old.py"} == files.keys() - {"bin/old"}


def test_a_named_file_that_is_not_checked_is_named(branch):
    branch.cli.write({"notes.txt": BAD})
    result = branch.cli.ok("check", "notes.txt", BUNDLE, "--json")
    assert {each["path"] for each in result.json["skipped"]} == {"notes.txt", BUNDLE}
    branch.repository.stage({"notes.txt": BAD})
    assert "old.py: skipped" in branch.cli.ok("check", "--staged", "old.py").stdout


@pytest.mark.parametrize("padding", ["#" * MAX_CHECKED_FILE_BYTES, "# \0"], ids=["large", "NUL"])
def test_code_that_cannot_be_read_fails_only_a_rule_that_blocks(branch, padding):
    branch.cli.write({"big.py": BAD + padding})
    result = branch.cli.run("check", "big.py")
    assert (result.code, "big.py: skipped" in result.stdout) == (1, True)
    branch.inherit(RULE)
    branch.cli.ok("check", "big.py")


def test_a_fix_needs_trust_and_in_shadow_needs_asking_for(mine):
    mine.inherit(RULE)
    mine.cli.write({"a.py": BAD})
    assert "rulewheel trust" in mine.cli.ok("check", "--fix", "--unsafe-fixes").stderr
    assert "writes `int($A)`" in mine.cli.ok("trust").stdout
    assert "--unsafe-fixes" in mine.cli.ok("check", "--fix").stderr
    assert mine.text("a.py") == BAD
    mine.cli.ok("check", "--fix", "--unsafe-fixes")
    assert mine.text("a.py") == "int(x)\n"


def test_a_commit_of_named_paths_is_not_fixed_behind_the_index(branch, mine):
    mine.cli.ok("trust")
    hook = mine.top / ".git/hooks/pre-commit"
    command = f"{sys.executable} -m rulewheel_app check --staged --fix"
    hook.write_text(f"#!/bin/sh\nRULEWHEEL_HOME='{mine.cli.home}' exec {command}\n")
    hook.chmod(0o755)
    mine.cli.write({"old.py": BAD + "eval(y)\n"})
    with pytest.raises(AssertionError, match="not fixed: git is committing named paths"):
        mine.repository.git("commit", "-m", "Change", "old.py")
    mine.repository.git("commit", "-am", "Change")
    assert (mine.text("old.py"), mine.repository.git("status", "-s")) == (BAD + "int(y)\n", "")


def test_pre_commit_has_the_files_it_names_checked_whole_outside_a_commit(branch):
    def flagged(*paths):
        result = branch.cli.run("check", "--staged", "--pre-commit", "--json", *paths)
        return [(finding["path"], finding["line"]) for finding in result.json["findings"]]

    assert flagged("old.py", BUNDLE) == [("old.py", 1)]
    branch.repository.stage({"old.py": BAD + "eval(y)\n"})
    assert flagged("old.py") == [("old.py", 2)]
    assert flagged("old.py", BUNDLE) == [("old.py", 1), ("old.py", 2)]
