"""Checks that the tests share."""

from dataclasses import replace

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel_app.checking.scan import Scan

NO_PRINT = ActiveCheck(
    rule_id="ab12cd34ef567890",
    proposal_id="9876fedc5432ba10",
    statement="Log, do not print.",
    severity="HIGH",
    scope=(),
    check=CodeCheck(rules=(SyntaxRule("python", {"pattern": "print($X)"}, fix="str($X)"),)),
    shadow=False,
    blocks=True,
)
SHADOW = replace(NO_PRINT, shadow=True, blocks=False)
PENDING = replace(NO_PRINT, rule_id=None)


def pattern(code: str, fix: str | None = None, language: str = "python") -> ActiveCheck:
    return replace(
        NO_PRINT, check=CodeCheck(rules=(SyntaxRule(language, {"pattern": code}, fix=fix),))
    )


def phrase(text: str, fix: str | None = None) -> ActiveCheck:
    return replace(NO_PRINT, check=CodeCheck(phrases=(Phrase(text, fix),)))


def places(result: Scan) -> list[str]:
    return [f"{finding.path}:{finding.line}" for finding in result.findings]
