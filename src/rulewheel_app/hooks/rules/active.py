"""A bundle's rule as the matcher takes it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.kinds import Check, CodeCheck, CommandCheck, Guidance, Phrase, SyntaxRule

if TYPE_CHECKING:
    from rulewheel_app.local.private_files import Json


def active_check(rule: Json) -> ActiveCheck:
    return ActiveCheck(
        rule_id=rule["id"],
        proposal_id=rule["proposal_id"],
        statement=rule["statement"].strip(),
        severity=rule.get("severity", "MEDIUM"),
        scope=tuple(rule.get("scope", ())),
        check=_check(rule["check"]),
        shadow=rule["shadow"],
        blocks=rule["blocks"],
    )


def _check(check: Json) -> Check:
    if check["kind"] == "command":
        return CommandCheck(check["command"], check["rewrite"])
    if check["kind"] != "code":
        return Guidance()
    return CodeCheck(
        tuple(
            SyntaxRule(
                each["language"],
                each["rule"],
                each.get("constraints", {}),
                each.get("fix"),
                tuple(each.get("imports", ())),
            )
            for each in check.get("rules", ())
        ),
        tuple(
            Phrase(each["text"], each.get("fix"), each.get("within", "code"))
            for each in check.get("phrases", ())
        ),
    )
