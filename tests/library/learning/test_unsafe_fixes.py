import pytest

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.syntax.source import Source


@pytest.mark.parametrize(
    ("rewrite", "offered"), [("pnpm test", True), ("build && pnpm test", False), ("a > b", False)]
)
def test_only_plain_words_are_pasted_into_a_pipeline(rewrite, offered):
    (hit,) = CommandCheck("npm test", rewrite).find(Source("npm test | tee log\n", "bash"))

    fix = hit.fix()

    assert (fix and fix.text) == (rewrite if offered else None)


@pytest.mark.parametrize(
    ("pattern", "fix", "code"),
    [
        ("print($A)", "", "if x:\n    print(x)\n    # later\n"),
        ("$A = lambda $B: $C", "def $A($B):\n    return $C", "d[k] = lambda v: v\n"),
        ("$A = lambda $B: $C", "def $A($B):\n    return $C", "if x: f = lambda v: v\n"),
        ("get($$$A)", "get(timeout=1, $$$A)", "get(url)\n"),
    ],
)
def test_a_fix_that_python_itself_would_refuse_is_not_offered(pattern, fix, code):
    source = Source(code, "python")
    (hit,) = CodeCheck((SyntaxRule("python", {"pattern": pattern}, fix=fix),)).find(source)

    assert hit.fix() is None
