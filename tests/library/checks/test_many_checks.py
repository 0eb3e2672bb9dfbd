"""Running checks together, or in several processes, finds what each finds alone."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from benchmarks.check import rule_files
from rulewheel.checks.checker import Checker
from rulewheel.checks.code.prefilter import literals_of
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.syntax.source import Source
from rulewheel_app.checking.scan import scan
from rulewheel_app.checking.targets import path_targets
from tests.app.checking.checks import NO_PRINT


def compare(rules: list[SyntaxRule], path: str, text: str) -> int:
    checks = [
        replace(NO_PRINT, rule_id=str(number), check=CodeCheck((rule,)))
        for number, rule in enumerate(rules)
    ]
    source = Source.of_file(path, text)
    alone = {
        (each.id, source.position(hit.start), source.position(hit.end), hit.fix())
        for each in checks
        for hit in each.check.find(source)
    }
    together = Checker(checks).find(path, text)
    assert alone == {
        (f.check.id, (f.line, f.column), (f.end_line, f.end_column), f.fixer and f.fixer.draft())
        for f in together
    }
    return len({finding.check.id for finding in together})


def test_two_hundred_rules_find_together_what_they_find_alone() -> None:
    rules = [
        SyntaxRule("python", each["rule"], each.get("constraints", {}), each.get("fix"))
        for each in rule_files()
    ]
    patterns = (rule.rule.get("pattern") for rule in rules)
    text = "\n".join(re.sub(r"\$+", "", code) for code in patterns if isinstance(code, str))
    assert compare(rules, "a.py", f'{text}\nSecret = "%s" % 1  # XXX\n') > 150


@pytest.mark.parametrize(
    ("path", "rule", "text"),
    [
        ("a.py", {"pattern": "$A if $B else $C"}, "x = 1if y else 2"),
        ("a.py", {"pattern": "$X", "kind": "integer"}, "f(1)"),
        (
            "a.py",
            {"pattern": {"context": "unused(a=$X)", "selector": "keyword_argument"}},
            "f(a=1)",
        ),
        ("a.py", {"pattern": {"context": "f(a)", "strictness": "signature"}}, "g(b)"),
        ("a.py", {"pattern": "f($X)", "not": {"inside": {"pattern": "absent($$$)"}}}, "f(1)"),
        ("a.py", {"any": [{"pattern": "absent()"}, {"kind": "integer"}]}, "f(1)"),
        ("a.py", {"kind": "call", "regex": "(?i)^F|absent"}, "f(1)"),
        ("a.py", {"kind": "call > identifier"}, "f(1)"),
        ("a.py", {"pattern": "größe($X)"}, "x =\u200bgröße(1)"),
        ("a.js", {"kind": "string_fragment", "regex": "^foo$"}, '"\\nfoo"'),
        ("a.js", {"pattern": "$el.hide($$$)"}, "$el.hide()"),
        ("a.js", {"pattern": "f($$$A, onDone)"}, "f(1, onDone)"),
        ("a.php", {"pattern": "foreach ($A as $B) {}"}, "<?php foreach ($a AS $b) {}"),
    ],
)
def test_no_shortcut_hides_a_match(path: str, rule: dict, text: str) -> None:
    language = Source.of_file(path, "").language
    assert compare([SyntaxRule(language, rule, fix="x")] * 2, path, text) == 2


def test_a_pattern_that_parses_badly_finds_no_more_in_company() -> None:
    rules = [SyntaxRule("css", {"pattern": code}) for code in ("#000000", "#204a87")]
    assert compare(rules, "a.css", "a { color: #204a87 }") == 1


def test_a_rule_that_a_dialect_lacks_does_not_silence_the_rest() -> None:
    rules = [{"kind": "type_annotation"}, {"pattern": "f($X)"}, {"kind": "number"}]
    assert compare([SyntaxRule("typescript", rule) for rule in rules], "a.js", "f(1)") == 2


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"aB|?*+.^$", "ab", "(a|b)", "[ab]", "\\.", "\\w", "{0,2}"])),
    st.text("aBb.", max_size=6),
)
def test_whatever_a_regex_matches_holds_one_of_its_literals(parts: list[str], text: str) -> None:
    try:
        matched = re.search(regex := "".join(parts[:6]), text)
    except re.error:
        assume(False)
    assert not matched or any(each in text.lower() for each in literals_of(regex) or [""])


def test_a_large_folder_gives_the_findings_of_its_files_in_order(tmp_path: Path) -> None:
    names = [f"m{number:02}.py" for number in range(24)]
    for name in names:
        (tmp_path / name).write_text(f"# {'-' * 60_000}\nprint({name[:3]})\n")
    each = [scan([NO_PRINT], path_targets([name], tmp_path)).findings[0] for name in names]
    assert list(scan([NO_PRINT], path_targets([], tmp_path)).findings) == each
