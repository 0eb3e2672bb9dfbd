"""Matched by backtracking, each of the slow patterns here would run for years."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pathspec import GitIgnoreSpec

from rulewheel.checks.glob_regex import without_backtracking
from rulewheel.checks.scope import in_scope
from rulewheel.checks.written_scope import as_meant
from tests.support.cli import Cli
from tests.support.seeded import seeded

NAME = "a" * 200
STARS = "*a" * 30 + "*b"


def add(cli: Cli, *options: str) -> None:
    cli.ok("rules", "add", "Choose another name.", *options)


@pytest.mark.parametrize("regex", ["^(a+)+b$", "^(a|aa)*b$", "(.*a){20}b"])
def test_a_regex_in_a_check_cannot_hang_a_run(cli: Cli, regex: str) -> None:
    rule = {"id": "slow", "language": "python", "rule": {"kind": "identifier", "regex": regex}}
    cli.write({"rule.yml": json.dumps(rule), "a.py": f"b{NAME * 50} = 1\n{NAME}b = 2\n"})
    add(cli, "--check-file", "rule.yml")
    assert [finding["line"] for finding in cli.findings("--pending", "a.py")] == [2]


def test_a_glob_in_a_scope_cannot_hang_a_run(cli: Cli) -> None:
    cli.write({NAME: "todo\n", f"{NAME}b": "todo\n"})
    add(cli, "--literal", "todo", "--scope", STARS)
    assert [finding["path"][-2:] for finding in cli.findings("--pending", ".")] == ["ab"]


def test_a_glob_in_an_ignore_file_cannot_hang_a_run(cli: Cli) -> None:
    cli.write({NAME: "todo\n", f"{NAME}b": "todo\n", ".gitignore": STARS})
    add(cli, "--literal", "todo")
    assert [finding["path"][-2:] for finding in cli.findings("--pending", ".")] == ["aa"]


def test_a_glob_with_too_many_double_stars_is_refused(cli: Cli) -> None:
    add(cli, "--scope", "**/a/" * 3)
    assert "more than 3" in cli.run("rules", "add", "Be brief.", "--scope", "**/a/" * 4).stderr


PARTS = st.sampled_from(
    ["*", "*", "a", "b", ".", "?", "/", "[ab]", "[*]", "[]a]", "\\*", "\\[", "("]
)


@seeded
@given(st.lists(PARTS, min_size=1, max_size=9).map("".join), st.data())
def test_a_glob_matches_what_it_would_with_backtracking(glob: str, data) -> None:
    plain = GitIgnoreSpec.from_lines([glob])
    meant = GitIgnoreSpec.from_lines(as_meant([glob]))
    regexes = [pattern.regex for pattern in plain.patterns if pattern.regex]
    paths = st.text("ab.*[(/", min_size=1, max_size=8)
    for regex in regexes:
        path = data.draw(paths | st.from_regex(regex, alphabet="ab.*[](/"))
        assert bool(re.search(without_backtracking(regex.pattern), path)) == bool(
            regex.search(path)
        )
        assert in_scope((glob,), path) == meant.match_file(path)
