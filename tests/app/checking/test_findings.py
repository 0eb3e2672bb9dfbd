from dataclasses import replace

import pytest

from rulewheel.checks.checker import find_findings
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.hit import Fix
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.checks.kinds.guidance import Guidance
from tests.app.checking.checks import NO_PRINT, pattern, phrase

OLD = "def old():\n    print(x)\n"


def lines(
    text: str, earlier: str | None = None, check: ActiveCheck = NO_PRINT, path: str = "app.py"
) -> list[int]:
    return [f.line for f in find_findings([check], path, text, earlier) if not f.suppressed]


def fingerprints(text: str, earlier: str | None = None) -> list[str]:
    return [each.fingerprint for each in find_findings([NO_PRINT], "app.py", text, earlier)]


def test_a_finding_has_its_place_its_line_and_its_fix() -> None:
    (found,) = find_findings([NO_PRINT], "app.py", "# é\r\né = print(x)\r\n")
    assert (found.line, found.column, found.end_line, found.end_column) == (2, 5, 2, 13)
    assert found.line_text == "é = print(x)"
    assert found.fix() == Fix(9, 17, "str(x)")


def test_a_check_applies_only_within_its_scope_and_language() -> None:
    scoped = replace(NO_PRINT, scope=("src/**",))
    command = replace(NO_PRINT, check=CommandCheck("npm", "pnpm"))
    paths = ["src/app.py", "app.py", "src/app.js", "run.sh"]
    assert list(filter(scoped.applies_to, paths)) == ["src/app.py"]
    assert list(filter(command.applies_to, paths)) == ["run.sh"]
    assert list(filter(replace(NO_PRINT, check=Guidance()).applies_to, paths)) == []


@pytest.mark.parametrize(
    "text",
    [
        OLD + "y = 1\n",
        "y = 1\n\n" + OLD,
        "def other():\n    if y:\n        print(x)\n",
        "def old():\n    print(\n        x\n    )\n",
        "def old():\n    y = print(x)  # why\n",
    ],
)
def test_an_old_violation_that_is_kept_or_moved_is_not_new(text: str) -> None:
    assert lines(text, earlier=OLD) == []


def test_of_two_identical_violations_the_added_one_is_new() -> None:
    added = "def new():\n    print(x)\n"
    assert lines(added + OLD, earlier=OLD) == [2]
    assert lines(OLD + added, earlier=OLD) == [4]


def test_a_different_violation_in_an_old_ones_place_is_new() -> None:
    assert lines(OLD.replace("x", "y"), earlier=OLD) == [2]


def test_an_edit_inside_a_flagged_block_does_not_make_it_new() -> None:
    check, block = pattern("while True:\n    $$$BODY"), "while True:\n    a()\n    b()\n"
    assert lines(block, check=check) == [1]
    assert lines(block + "    c()\n", earlier=block, check=check) == []
    assert lines("while True:\n    d()\n", earlier=block, check=check) == [1]


def test_removing_a_suppression_makes_the_violation_new() -> None:
    assert lines("print(x)\n", earlier="print(x)  # rulewheel: ignore\n") == [1]


def test_a_fingerprint_survives_moves_and_tells_copies_apart() -> None:
    assert fingerprints(OLD) == fingerprints("\n\nprint( x )\n")
    assert len(set(fingerprints(OLD + OLD))) == 2
    assert fingerprints("print(x)\n" + OLD, earlier=OLD) != fingerprints(OLD)


@pytest.mark.parametrize(
    ("text", "flagged"),
    [
        ("print(x)  # rulewheel: ignore\nprint(y)\n", [2]),
        ("# rulewheel: ignore\nprint(x)\nprint(y)\n", [3]),
        ("# rulewheel: ignore\r\nprint(x)\r\n", []),
        ("# rulewheel: ignore\n\nprint(x)\n", [3]),
        ("print(x)  # noqa  # rulewheel: ignore[ffff, ab12] it is the output\n", []),
        ("print(x)  # rulewheel: ignore[9876]\n", []),
        ("print(x)  # rulewheel: ignore[ffff]\n", [1]),
        ("print(x)  # rulewheel: ignore[]\n", [1]),
        ("print(x)  # rulewheel: ignore[ffff\n", [1]),
        ("print(x)  # rulewheel: ignored\n", [1]),
        ("print('# rulewheel: ignore')\n", [1]),
        ("'''\n# rulewheel: ignore\n'''; print(x)\n", [3]),
    ],
)
def test_a_comment_suppresses_its_line_or_the_next(text: str, flagged: list[int]) -> None:
    assert lines(text) == flagged


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.rs", "fn f() {\n// rulewheel: ignore\nold();\nold();\n}\n"),
        ("app.rs", "fn f() {\n\nold(); // rulewheel: ignore\nold();\n}\n"),
        ("app.tsx", "<p>\n{/* rulewheel: ignore */}\n{old()}\n{old()}\n</p>\n"),
        ("Makefile", "all:\n# rulewheel: ignore\n\told\n\told\n"),
        ("notes.md", "\n\nold <!-- rulewheel: ignore -->\nold\n"),
    ],
)
def test_suppression_works_in_each_kind_of_file(path: str, text: str) -> None:
    assert lines(text, check=phrase("old"), path=path) == [4]
