"""A scan in SARIF 2.1.0, which code hosts show as annotations."""

import json
import os
from pathlib import Path
from urllib.parse import quote

from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel_app.checking.scan import Scan
from rulewheel_app.repo.checkout import BUNDLE_FILE

_Json = dict[str, object]
MOST_RESULTS = 25_000  # GitHub refuses a run that has more
_LEVELS = ("error", "warning", "note")


def sarif_report(scan: Scan) -> str:
    checks = {check.id: check for check in scan.checks}
    indexes = {name: index for index, name in enumerate(checks)}
    notices = [
        {
            "level": "error" if each.blocks else "warning",
            "message": _message(f"{outcome}: {each.reason}"),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(each.path)}}}],
        }
        for outcome, files in (("Skipped", scan.skipped), ("Not fixed", scan.unfixed))
        for each in files
    ]
    notices += [
        {
            "level": "note",
            "message": _message(f"{each.said}: {each.check.statement}"),
            "associatedRule": {"id": each.check.id, "index": indexes[each.check.id]},
        }
        for each in scan.unjudged
    ]
    findings = list(scan.findings)
    if (extra := len(findings) - MOST_RESULTS) > 0:
        findings.sort(key=lambda each: _LEVELS.index(_level(each.check, each.asks)))
        said = f"Left out: {extra:,} of {len(findings):,} findings, the least severe."
        notices.append({"level": "warning", "message": _message(said)})
    run = {
        "tool": {"driver": {"name": "Rulewheel", "rules": list(map(_rule, checks.values()))}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, indexes[each.check.id]) for each in findings[:MOST_RESULTS]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(check: ActiveCheck) -> _Json:
    return {
        "id": check.id,
        "shortDescription": _message(check.statement),
        "defaultConfiguration": {"level": _level(check)},
        "properties": {
            "severity": check.severity,
            "shadow": check.shadow,
            "pending": check.pending,
        },
    }


def _result(finding: Finding, rule_index: int) -> _Json:
    """Code hosts drop a result that has no file, so a commit's stands at the rules' own."""
    where = "" if finding.in_a_file else finding.path
    said = " ".join(filter(None, (where, finding.check.statement, finding.cure)))
    place = {
        "artifactLocation": {"uri": _uri(finding.repo_path if finding.in_a_file else BUNDLE_FILE)},
        "region": {
            "startLine": finding.line,
            "startColumn": finding.column,
            "endLine": finding.end_line,
            "endColumn": finding.end_column,
        },
    }
    return {
        "ruleId": finding.check.id,
        "ruleIndex": rule_index,
        "level": _level(finding.check, finding.asks),
        "message": _message(said),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"rulewheel/v1": finding.fingerprint},
    }


def _level(check: ActiveCheck, asks: bool = False) -> str:
    if check.shadow or check.pending:
        return "note"
    return "error" if check.blocks and not asks else "warning"


def _message(text: str) -> _Json:
    """SARIF reads `{0}` as a placeholder, and `[text](target)` as a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _uri(path: str) -> str:
    return Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
