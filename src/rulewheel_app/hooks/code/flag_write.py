"""Telling the agent what its write would break, or denying the write."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from rulewheel.checks.checker import Checker, Past, Version
from rulewheel.checks.findings import Finding
from rulewheel.text.redaction import redact
from rulewheel_app.hooks.code.findings import (
    MOST_RECORDED,
    as_flagged,
    code_around,
    redacted_file,
    redacted_snippet,
)
from rulewheel_app.hooks.conversation import Objection, way_past
from rulewheel_app.hooks.edits.ledger import OpenFinding
from rulewheel_app.hooks.hook_run import HookRun
from rulewheel_app.hooks.rules.active import active_check
from rulewheel_app.local.private_files import Json

if TYPE_CHECKING:
    from rulewheel_app.hooks.readable_files import SourceFile

_MOST_TOLD = 10
_MOST_COUNTED = 1000
# To offer a fix, the file is parsed again. So a large one gets fewer.
_CHARS_FOR_FIXES = 300_000
_LONGEST_QUOTE = 400
_CHALLENGE = "To dispute a finding, call challenge_verdict with its id."


def flag(
    run: HookRun, rules: list[Json], source: SourceFile, before: str, after: str, was_at: str
) -> dict[str, list[Json]]:
    """Advise or deny. Returns the findings by rule, as verdicts carry them.

    A rule is left out if it has none to record, and yet did not pass.
    """
    past = Past(Version(was_at, before))
    checker = Checker(map(active_check, rules), most=_MOST_COUNTED)
    findings = checker.find(source.path, after, past)
    if checker.is_partial:
        run.failing_open.note(f"{source.path} was checked only in part: it has too many matches")
    # The agent may go on editing code that a person has suppressed a rule for.
    inherited = _suppressions(before) == _suppressions(after)
    news = [finding for finding in findings if not (finding.suppressed and inherited)]
    resting = {id_ for id_ in {each.check.id for each in news} if run.is_resting(id_)}
    news = [finding for finding in news if finding.check.id not in resting]
    by_id, repo = {rule["id"]: rule for rule in rules}, source.checkout.repo
    if denied := list(filter(_denies, news)):
        heading = f"Rulewheel denied this change to {source.path}. Make it again as the rule asks."
        told = _told(heading, sorted(news, key=lambda each: not _denies(each)), by_id, repo)
        run.answer.deny(f"{told}\n{way_past(denied[0].check.id)}")
        for each in denied[:_MOST_TOLD]:
            turn, about = run.conversation.turn, redact(f"{source.path} {each.line_text[:200]}")
            run.conversation.object_to(
                Objection(each.id_in(repo), each.check.id, turn, about, "stopped")
            )
    elif advised := [finding for finding in news if not finding.suppressed]:
        heading = f"Rulewheel: this change to {source.path} goes against a rule. Please correct it."
        run.tell(_told(heading, advised, by_id, repo))
    passed = () if checker.is_partial else by_id.keys() - {each.check.id for each in news}
    flagged = defaultdict[str, list[Json]](list, {id_: [] for id_ in by_id if id_ in passed})
    lines = redacted_file(after, [each for each in news[:MOST_RECORDED] if each.snippet])
    for finding in news[:MOST_RECORDED]:
        snippet = redacted_snippet(finding, lines)
        flagged[finding.check.id].append(as_flagged(finding, repo, snippet, by_agent=True))
        if snippet:
            own, first, last = code_around(finding, lines)
            code = "".join("".join(own[first - 1 : last]).split())
            open_ = OpenFinding(
                id=finding.id_in(repo),
                rule_id=finding.check.id,
                code=code,
                snippet=snippet.text,
                line=snippet.line,
                time=run.now,
            )
            run.snapshots.ledger.watch(source.file, open_)
    return flagged


def _denies(finding: Finding) -> bool:
    """Not `Finding.blocks`: the agent's own suppression must not get it past a rule."""
    return finding.check.blocks and not finding.check.shadow


def _suppressions(text: str) -> list[str]:
    return sorted(filter(None, (line.partition("rulewheel:")[2] for line in text.split("\n"))))


def _told(heading: str, findings: list[Finding], rules: dict[str, Json], repo: str | None) -> str:
    lines, left = [heading], _CHARS_FOR_FIXES
    for finding in findings[:_MOST_TOLD]:
        check, examples = finding.check, rules[finding.check.id]["examples"]
        cell = finding.embedded.cell if finding.embedded else ""
        lines += [
            f"- Line {finding.line}{f' ({cell})' * bool(cell)}: {_quoted(finding.line_text)}",
            f"  Rule {check.id[:8]}: {' '.join(check.statement.split())}",
        ]
        left -= len(finding.fixer.source.text) if finding.fixer else 0
        if left >= 0 and (fix := finding.fix()):
            lines.append(f"  Write {_quoted(fix.text)}" if fix.text.strip() else "  Remove it.")
            lines += [f"  It needs {_quoted(statement)}" for statement in fix.imports]
        elif examples:
            wrong, right = (_quoted(examples[0][side]) for side in ("wrong", "right"))
            lines.append(f"  For example, {wrong} became {right}")
        if finding.suppressed:
            lines.append("  Only a person may suppress this rule.")
        lines.append(f"  Finding {finding.id_in(repo)}")
    if len(findings) > _MOST_TOLD:
        at_least = "at least " * (len(findings) >= _MOST_COUNTED)
        lines.append(f"There are {at_least}{len(findings) - _MOST_TOLD:,} more.")
    return "\n".join([*lines, _CHALLENGE])


def _quoted(code: str) -> str:
    return "`" + code.strip()[:_LONGEST_QUOTE].replace("\n", "\n    ") + "`"
