"""What a changed check would find, as far as the stored code and commands can show."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.scope import in_scope
from rulewheel.domain.rules import Rule
from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel.learning.splitting.edits import changed_files
from rulewheel_app.checking.excerpts import Excerpt, changes_of, excerpts_of
from rulewheel_app.checking.scan import Scan
from rulewheel_app.checking.sent_work import SentWork, scan_sent
from rulewheel_app.services.what_if.differences import (
    FindingDifferences,
    Material,
    NewFinding,
    PastFinding,
)
from rulewheel_projections.sql.state.findings import StoredFinding
from rulewheel_projections.sql.state.project import Project

_COMMAND = "(command)"
_LONGEST_TEXT = 200


def stored_findings(
    state: Project, rule_id: str | None, since: datetime | None
) -> list[StoredFinding]:
    found = state.findings.newest(rule_id, None, None)
    return [one for one in found if since is None or one.first_seen >= since]


def past(finding: StoredFinding, reason: str) -> PastFinding:
    return PastFinding(
        id=finding.id,
        rule_id=finding.rule_id,
        path=finding.path,
        line=finding.line,
        judgement="open" if finding.correct is None else "true" if finding.correct else "false",
        reason=reason,
    )


def finding_differences(
    state: Project, rule: Rule, changed: Rule, since: datetime | None
) -> tuple[FindingDifferences, Counter[Material]]:
    """Also how much there was to look at."""
    old, new = _active(rule), _active(changed)
    stored = stored_findings(state, None, since)
    gone, unknown = list[PastFinding](), list[PastFinding]()
    own = [one for one in stored if one.rule_id == rule.id]
    for finding in own:
        is_raised, reason = _fate(finding, old, new)
        if not is_raised:
            (unknown if is_raised is None else gone).append(past(finding, reason))
    known = {(one.path, one.line) for one in own if one.path != _COMMAND}
    found: dict[tuple[str, int, str], NewFinding] = {}
    looked_at = Counter[Material]()
    for material, work in _material(state, stored, since):
        looked_at[material] += 1
        fresh = _scan(new, work).findings
        had = _scan(old, work).findings if fresh else ()
        for one in fresh:
            if (one.repo_path, one.line) not in known and not any(_meet(one, o) for o in had):
                text = (one.line_text or (one.snippet.text if one.snippet else "")).strip()
                fields = {"path": one.repo_path, "line": one.line, "text": text[:_LONGEST_TEXT]}
                place = NewFinding(rule_id=rule.id, seen_in=material, **fields)
                found.setdefault((place.path, place.line, text), place)
    differences = FindingDifferences(
        gone=tuple(gone),
        new=tuple(found[key] for key in sorted(found)),
        kept=len(own) - len(gone) - len(unknown),
        unknown=tuple(unknown),
    )
    return differences, looked_at


def _active(rule: Rule) -> ActiveCheck:
    content = rule.content
    said = content.statement, content.severity, content.scope, content.check
    return ActiveCheck(rule.id, rule.proposal_id, *said, shadow=False, blocks=True)


def _fate(finding: StoredFinding, old: ActiveCheck, new: ActiveCheck) -> tuple[bool | None, str]:
    """Whether the new check would raise it, or None if that cannot be told. And if not, why."""
    is_file = not finding.path.startswith("(")
    if not new.check.runs:
        return False, "the rule would have no check"
    if is_file and in_scope(old.scope, finding.path) and not in_scope(new.scope, finding.path):
        return False, "it is outside the scope"
    if new.check == old.check and (is_file or new.scope == old.scope):
        return True, ""
    if (work := _work_of(finding)) is None:
        return None, "its code or its steps were not stored"
    if is_file and not new.check.reads_files:
        return None, "a snippet does not show what the agent did"
    if not is_file:  # the folder in which it ran is not stored
        if new.scope != old.scope:
            return None, "its folder was not stored"
        old, new = replace(old, scope=()), replace(new, scope=())
    before, after = _scan(old, work), _scan(new, work)
    if _flags(after, finding):
        return True, ""
    if after.unjudged or not _flags(before, finding):
        return None, "what is stored does not show why it was raised"
    return False, "the check does not match it"


def _flags(scan: Scan, finding: StoredFinding) -> bool:
    found = (*scan.findings, *scan.suppressed)
    return any(finding.path == _COMMAND or f.line <= finding.line <= f.end_line for f in found)


def _meet(one: Finding, other: Finding) -> bool:
    overlap = one.line <= other.end_line and other.line <= one.end_line
    return one.repo_path == other.repo_path and overlap


def _scan(check: ActiveCheck, work: SentWork) -> Scan:
    """A check on conduct would take a stored piece of a file for a write of it."""
    is_code = work.steps is None and work.files is None
    return scan_sent([] if is_code and not check.check.reads_files else [check], work, {})


def _work_of(finding: StoredFinding) -> SentWork | None:
    if (snippet := finding.snippet) is None or not snippet.text.strip():
        return None
    if finding.path.startswith("("):
        return SentWork.of_steps(snippet.text, None) if finding.path == _COMMAND else None
    return SentWork([Excerpt(finding.path, snippet.text, finding.line - snippet.line + 1)])


def _material(
    state: Project, findings: list[StoredFinding], since: datetime | None
) -> Iterator[tuple[Material, SentWork]]:
    for event in state.journal.events(Topic.VERDICTS, containing=ChangeEvaluated.TYPE):
        diff = event.data.diff if isinstance(event.data, ChangeEvaluated) else None
        if diff and (since is None or event.time >= since):
            try:
                yield "diff", SentWork(excerpts_of(diff), changes_of(diff))
            except BadInputError:
                continue  # a producer's, and no diff
    for finding in findings:
        if work := _work_of(finding):
            yield "command" if work.steps else "snippet", work
    for event in state.journal.events(Topic.CORRECTIONS):
        if isinstance(event.data, CorrectionCaptured) and (since is None or event.time >= since):
            for file in changed_files(event.data.content):
                yield "accepted_code", SentWork([Excerpt(file.path, file.after)])
                kept = set(file.after.split("\n"))
                lines = enumerate(file.before.split("\n"), 1)
                removed = {number for number, line in lines if line not in kept}
                yield "corrected_code", SentWork([Excerpt(file.path, file.before, added=removed)])
            if command := event.data.last_command:
                yield "command", SentWork.of_steps(command, None)
