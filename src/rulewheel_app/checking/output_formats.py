"""A scan as text and as JSON. Each report ends with a line feed."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from rulewheel.checks.findings import Finding
from rulewheel_app.checking.base_rules import DroppedRule
from rulewheel_app.checking.scan import Scan, Unjudged
from rulewheel_app.terminal import SHORT_ID, counted, inert


def text_report(scan: Scan) -> str:
    """Plain text: it may hold square brackets, so it must not be printed as markup."""
    lines = [
        *(line for finding in scan.findings for line in _lines(finding)),
        *(f"{s.path}: skipped: {s.reason}{' [blocking]' * s.blocks}" for s in scan.skipped),
        *map(dropped_line, scan.dropped),
        *(f"{each.path}: not fixed: {each.reason}" for each in scan.unfixed),
        *unjudged_lines(scan.unjudged),
        _summary(scan),
    ]
    return "".join(inert(line) + "\n" for line in lines)


def json_report(scan: Scan, repo: str | None = None) -> str:
    report = {
        "findings": [_fields(finding, repo) for finding in scan.findings],
        "fixed": [_fields(finding, repo) for finding in scan.fixed],
        "suppressed": len(scan.suppressed),
        "skipped": [asdict(each) for each in scan.skipped],
        "dropped_rules": [
            {"rule_id": each.check.id, "reason": each.reason, "blocks": each.enforced}
            for each in scan.dropped
        ],
        "unfixed": [{"path": each.path, "reason": each.reason} for each in scan.unfixed],
        "unjudged": [
            {"rule_id": each.check.id, "reason": each.reason, "in_part": each.in_part}
            for each in scan.unjudged
        ],
        "files": scan.files,
        "conduct_rules": scan.conduct_rules,
    }
    return "{\n" + ",\n".join(f'  "{name}": {_rows(v)}' for name, v in report.items()) + "\n}\n"


def _rows(value: object) -> str:
    """A list's items, one to a line. `indent` would take the encoder that is far slower."""
    if not (value and isinstance(value, list)):
        return json.dumps(value)
    return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"


def _lines(finding: Finding) -> list[str]:
    check = finding.check
    marks = {
        "pending": check.pending,
        "shadow": check.shadow and not check.pending,
        "blocking": finding.blocks,
        "asks": finding.asks,
        "fixable": finding.fixable,
    }
    tags = ", ".join([check.id[:SHORT_ID], *(mark for mark, on in marks.items() if on)])
    statement = " ".join(check.statement.split())
    place = finding.path + f":{finding.line}:{finding.column}" * finding.in_a_file
    if finding.embedded and finding.embedded.cell:
        place += f": {finding.embedded.cell}"
    return [f"{place}: {statement} [{tags}]", *[f"  {finding.cure}"] * bool(finding.cure)]


def unjudged_lines(unjudged: Iterable[Unjudged]) -> Iterator[str]:
    """One for each reason, since a person reads these at every commit."""
    ids: dict[str, list[str]] = {}
    for each in unjudged:
        ids.setdefault(each.said, []).append(each.check.id[:SHORT_ID])
    return (f"{said}: {', '.join(its)}" for said, its in ids.items())


def dropped_line(rule: DroppedRule) -> str:
    name = f"rule {rule.check.id[:SHORT_ID]} ({' '.join(rule.check.statement.split())})"
    return f"{name}: {rule.reason}{' [blocking]' * rule.enforced}"


def _summary(scan: Scan) -> str:
    counts = {
        "blocking": sum(finding.blocks for finding in scan.findings),
        "fixable with --fix": sum(finding.fixable for finding in scan.findings),
        "fixed": len(scan.fixed),
        "suppressed": len(scan.suppressed),
        "skipped": len(scan.skipped),
    }
    files = f" in {counted(scan.files, 'file')} checked" * bool(
        scan.files or not scan.conduct_rules
    )
    parts = [
        counted(len(scan.findings), "finding") + files,
        *[f"{counted(scan.conduct_rules, 'conduct rule')} judged"] * bool(scan.conduct_rules),
        *(f"{count} {label}" for label, count in counts.items() if count),
    ]
    return ", ".join(parts) + "."


def _fields(finding: Finding, repo: str | None) -> dict[str, object]:
    """Without the line's text: reports end up in CI logs, and a line may hold a secret."""
    check = finding.check
    return {
        "id": finding.id_in(repo),
        "rule_id": check.rule_id,
        "proposal_id": check.proposal_id,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "end_line": finding.end_line,
        "end_column": finding.end_column,
        "message": check.statement,
        "severity": check.severity,
        "shadow": check.shadow or check.pending,
        "pending": check.pending,
        "blocks": finding.blocks,
        "asks": finding.asks,
        "fixable": finding.fixable,
        "cure": finding.cure or None,
        "fingerprint": finding.fingerprint,
    }
