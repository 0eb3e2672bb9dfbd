"""Trying only the likely rules gives what trying each rule alone does."""

from itertools import product

import pytest

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.decisions.coverage import covering_rule
from rulewheel.domain.corrections import FileChange, Preference, Remark
from rulewheel.domain.rules import Example, Rule, RuleContent
from rulewheel.learning.comparing.conflicts import Rivals, conflict, refinement
from rulewheel.learning.splitting.edits import split
from tests.support.samples import START


def content(check, wrong, right, path=None, **fields):
    examples = [Example(wrong=wrong, right=right, path=path)]
    return RuleContent(statement="Mind this.", check=check, examples=examples, **fields)


def code(rule, wrong, right, **fields):
    rule = {"pattern": rule} if isinstance(rule, str) else rule
    return content(CodeCheck((SyntaxRule("python", rule),)), wrong, right, "app.py", **fields)


def command(old, new):
    return content(CommandCheck(old, new), f"{old} x", f"{new} x")


def said(statement):
    return RuleContent(statement=statement, check=Guidance())


CONTENTS = {
    "print": code("print($$$A)", "print(x)", "log.info(x)"),
    "log": code("log.info($$$A)", "log.info(x)", "print(x)"),
    "print in tests": code("print($A)", "print(y)", "log.info(y)", scope=("tests/**",)),
    "no words": code("$A == $B", "a == b", "a is b"),
    "is": code("$A is $B", "a is b", "a == b"),
    "a kind": code({"kind": "lambda"}, "f = lambda: 1", "def f(): return 1"),
    "a regex": code({"kind": "identifier", "regex": "^Tmp"}, "Tmp1 = 1", "first = 1"),
    "a name": code("first", "first = 1", "Tmp1 = 1"),
    "a phrase": content(CodeCheck(phrases=(Phrase("Müller 2"),)), "Müller 2", "Meier", "a.txt"),
    "its undoing": content(CodeCheck(phrases=(Phrase("Meier"),)), "Meier", "Müller 2", "a.txt"),
    "npm": command("npm install", "pnpm install"),
    "pnpm": command("pnpm install", "npm install"),
    "yarn": command("npm install", "yarn add"),
    "rebase": said("Always squash the commits before merging."),
    "no rebase": said("Never squash the commits before merging."),
    "tabs": said("Use spaces instead of tabs."),
}
RULES = [
    Rule(id=name, content=one, proposal_id=name, approved_by="maintainer", **times)
    for name, one in CONTENTS.items()
    for times in [dict.fromkeys(("approved_at", "revised_at", "trial_since"), START)]
]


def test_every_rule_that_conflicts_or_refines_is_among_the_rivals():
    contents = list(CONTENTS.values())
    rivals = Rivals(contents)
    related = {
        (n, m)
        for (n, one), (m, other) in product(enumerate(contents), repeat=2)
        if n != m and (conflict(one, other) or refinement(one, other) or refinement(other, one))
    }
    shortlisted = {(n, m) for n, one in enumerate(contents) for m in rivals.of(one)}
    assert len(related) >= 16
    assert related <= shortlisted
    assert len(shortlisted) < len(contents) ** 2 / 2


@pytest.mark.parametrize(
    ("correction", "rule_id"),
    [
        (FileChange(path="a.py", before="print(z)\n", after="log.debug(z)\n"), "print"),
        (FileChange(path="a.py", before="y = z == 1\n", after="y = z in (1,)\n"), "no words"),
        (FileChange(path="a.py", before="g = lambda: 2\n", after="g = two\n"), "a kind"),
        (FileChange(path="a.py", before="y = Tmp7\n", after="y = seventh\n"), "a regex"),
        (FileChange(path="b.txt", before="by Müller 2\n", after="by Meyer\n"), "a phrase"),
        (FileChange(path="a.sh", before="npm install a\n", after="pnpm install a\n"), "npm"),
        (FileChange(path="a.py", before="y = old(z)\n", after="y = new(z)\n"), None),
        (Preference(original="NPM", corrected="yarn"), "yarn"),
        (Preference(original="pip", corrected="uv"), None),
        (Remark(text="Never squash the commits before merging!"), "no rebase"),
    ],
)
def test_a_correction_finds_its_rule_among_all_kinds(correction, rule_id):
    (edit,) = split(correction)
    found = covering_rule(edit, correction, RULES)
    assert (found and found.id) == rule_id
