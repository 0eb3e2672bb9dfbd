import pytest

from rulewheel.checks.conduct.episodes import breach_in
from rulewheel.checks.kinds.require import Require

EDIT, DOCS = {"edit": "src/a.py"}, {"edit": "README.md"}
FAILED = {"run": "pytest", "exit": 1}
PUSH = Require({"run": "git push"}, {"run": "pytest"}, since={"write": "src/**"})
FINISH = Require("finish", {"run": "pytest"}, when={"write": "*.py"})


def why(check: Require, *steps, scope=()) -> list[str]:
    breach = breach_in(check.conduct(scope), list(steps))
    return [lack.why for lack in breach.lacks] if breach else []


@pytest.mark.parametrize(
    ("steps", "lacks"),
    [
        ([EDIT, "git push"], ["missing"]),
        ([EDIT, "uv run python -m pytest -q", DOCS, "git push"], []),
        (["pytest", "sed -i s/a/b/ src/a.py", "git push"], ["stale"]),
        (["pytest", FAILED, "git push"], ["failed"]),
        ([FAILED, "cd src && pytest 2>&1", "git push"], []),
        (["pytest", {"run": "pytest && false", "exit": 1}, "git push"], []),
        (["pytest --version", "git push"], ["missing"]),
        *(
            ([EDIT, hidden, "git push"], ["hidden"])
            for hidden in (
                "pytest | tail -5",
                "pytest || true",
                "pytest; ls",
                "pytest &",
                "! pytest",
            )
        ),
        (["set -o pipefail; pytest | tail", "git push"], []),
        (["set -e\npytest\nls", "git push"], []),
        (["bash -c 'pytest && ls'", "git push"], []),
        (["pytest && git push"], []),
        (["(cd src && pytest) && ls && git push"], []),
        (["if pytest; then git push; fi"], []),
        (["if pytest; then ls; else git push; fi"], ["hidden"]),
        (["pytest; git push"], ["hidden"]),
        (["pytest | tail && git push"], ["hidden"]),
        (["pytest || git push"], ["hidden"]),
        (["git push && pytest"], ["missing"]),
        (["pytest && touch src/a.py && git push"], ["stale"]),
    ],
    ids=str,
)
def test_only_a_visible_pass_after_the_last_edit_opens_a_gate(steps, lacks):
    assert why(PUSH, *steps) == lacks


@pytest.mark.parametrize(
    ("steps", "lacks"),
    [([EDIT], ["missing"]), (["pytest", EDIT], ["stale"]), ([EDIT, "pytest"], []), ([DOCS], [])],
)
def test_a_turn_is_held_only_for_what_it_did(steps, lacks):
    assert why(FINISH, *steps, "finish") == lacks


def test_every_need_must_be_met():
    check = Require("finish", [{"run": "make lint"}, {"run": "make test"}])
    assert why(check, EDIT, "make lint", "finish") == ["missing"]
    assert why(check, EDIT, "make test lint", "finish") == []
    assert why(check, "ls", "finish") == []


def test_files_that_change_together_may_change_in_either_order():
    check = Require("finish", {"create": "migrations/**"}, when={"write": "schema.sql"})
    schema, migration = {"edit": "schema.sql"}, {"write": "migrations/2.sql"}
    assert why(check, schema, {"edit": "migrations/1.sql"}, "finish") == ["missing"]
    assert why(check, migration, schema, "finish") == why(check, schema, migration, "finish") == []


def test_a_search_is_no_reading():
    check = Require({"write": "**"}, {"read": "DESIGN.md"})
    assert why(check, "grep x DESIGN.md", EDIT) == ["missing"]
    assert why(check, "cat DESIGN.md | head -99", EDIT) == []


def test_a_gated_file_does_not_close_its_own_gate():
    check = Require({"write": "README.md"}, {"run": "pytest"}, since={"write": "**"})
    assert why(check, EDIT, "pytest", DOCS, DOCS) == []


def test_a_scoped_gate_waits_only_for_work_in_its_scope():
    assert why(PUSH, DOCS, "git push", scope=["src/**"]) == []
    assert why(PUSH, EDIT, "git push", scope=["src/**"]) == ["missing"]


def test_a_check_is_explained_in_sentences():
    assert PUSH.explanation() == (
        "Before an agent runs `git push`, it must run `pytest` successfully. "
        "That no longer counts once it changes `src/**`."
    )


@pytest.mark.parametrize(("then", "counts"), [("exit 1", True), ("exit 0", False), ("ls", False)])
def test_tests_count_if_the_script_gives_up_when_they_fail(then, counts):
    conduct = Require({"run": "git push"}, {"run": "pytest"}).conduct()
    assert (breach_in(conduct, f"pytest || {then}; git push") is None) == counts
