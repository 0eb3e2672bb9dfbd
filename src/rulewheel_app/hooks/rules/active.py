"""A bundle's rule as the matcher takes it."""

from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.kinds.table import check_from
from rulewheel_app.local.private_files import Json


def active_check(rule: Json) -> ActiveCheck:
    return ActiveCheck(
        rule_id=rule["id"],
        proposal_id=rule["proposal_id"],
        statement=rule["statement"].strip(),
        severity=rule.get("severity", "MEDIUM"),
        scope=tuple(rule.get("scope", ())),
        check=check_from(rule["check"]),
        shadow=rule["shadow"],
        blocks=rule["blocks"],
    )
