import pytest

from rulewheel.checks.changed_as_asked import changed_as_asked
from rulewheel.checks.checker import find_findings
from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.kinds.code import CodeCheck

UTCNOW = CodeCheck(
    (SyntaxRule("python", {"pattern": "datetime.utcnow()"}, fix="datetime.now(UTC)"),)
)
NO_PRINT = CodeCheck((SyntaxRule("python", {"pattern": "print($$$A)"}),))
FILE = "def close(order):\n    order.paid = True\n    {}\n    return order\n"
STAMP, PRINT = FILE.format("order.at = datetime.utcnow()"), FILE.format("print(order.id)")


def findings(check, text, path="a.py"):
    return find_findings([ActiveCheck("r", "p", "", "LOW", (), check, True, False)], path, text)


def asked(check, before, after, path="a.py"):
    return changed_as_asked(check, findings(check, before, path)[0].snippet, path, after)


@pytest.mark.parametrize(
    "after",
    [
        FILE.format("order.at = datetime.now(UTC)"),
        "def rewritten():\n    when = datetime.now(UTC)\n",
        FILE.format("order.closed_at = datetime.now( tz = UTC )"),
        "import os\n" * 200 + FILE.format("order.at = datetime.now(UTC)").replace("\n", "\r\n"),
        FILE.format("order.at = datetime.now(UTC)") + "\nother = datetime.utcnow()\n",
        "class Shop:\n"
        + "".join(
            f"    {line}\n" for line in FILE.format("order.at = datetime.now(UTC)").splitlines()
        ),
    ],
)
def test_code_that_took_the_fix_was_changed_as_asked(after):
    assert asked(UTCNOW, STAMP, after)


@pytest.mark.parametrize(
    "after",
    [
        "",
        FILE.format("pass"),
        FILE.format("order.at = time.time()"),
        FILE.format("order.closed_at = datetime.utcnow()"),
        FILE.format("order.closed_at = datetime.utcnow()") + "\nother = datetime.now(UTC)\n",
    ],
)
def test_code_that_was_removed_renamed_or_changed_otherwise_was_not(after):
    assert not asked(UTCNOW, STAMP, after)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (FILE.format("log.info(order.id)"), True),
        (PRINT.replace("    print(order.id)\n", ""), True),
        (FILE.format("print(order.number)"), False),
        ("def other():\n    pass\n", False),
        ("", False),
    ],
)
def test_without_a_fix_any_change_that_leaves_the_code_around_it_will_do(after, expected):
    assert asked(NO_PRINT, PRINT, after) is expected


def test_a_phrase_in_a_file_without_a_grammar_is_followed_too():
    check, text = CodeCheck(phrases=(Phrase("master", "main"),)), "on:\n  branch: master\n"
    assert asked(check, text, text.replace("master", "main"), "ci.yml")
    assert not asked(check, text, text.replace("master", "trunk"), "ci.yml")


def test_a_finding_that_the_present_check_would_not_raise_is_not_judged():
    snippet = findings(NO_PRINT, PRINT)[0].snippet
    assert not changed_as_asked(UTCNOW, snippet, "a.py", FILE.format("log.info(order.id)"))


def test_fixing_one_of_two_like_mistakes_leaves_the_other_its_identity():
    both = "a = datetime.utcnow()\nb = datetime.utcnow()\n"
    (left,) = findings(UTCNOW, both.replace("utcnow()", "now(UTC)", 1))
    assert left.fingerprint == findings(UTCNOW, both)[1].fingerprint
