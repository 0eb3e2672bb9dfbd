"""Findings in the agent's code, judged by the code that follows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container
from functools import lru_cache
from typing import TYPE_CHECKING

from rulewheel.checks.checker import find_findings
from rulewheel.checks.findings import Finding
from rulewheel.checks.snippets import Snippet
from rulewheel.limits import MAX_SNIPPET_CHARS
from rulewheel.text.redaction import redact
from rulewheel_app.hooks.edits.ledger import OpenFinding
from rulewheel_app.hooks.rules.active import active_check
from rulewheel_app.hooks.rules.index import Index
from rulewheel_app.local.private_files import Json
from rulewheel_app.local.spool import Spool
from rulewheel_app.repo.checkout import shown_path

if TYPE_CHECKING:
    from rulewheel_app.hooks.readable_files import SourceFile

MOST_RECORDED = 200


def judged(
    open_: list[OpenFinding], index: Index, spool: Spool, source: SourceFile, text: str, by: str
) -> list[OpenFinding]:
    """Report what the file's new, redacted text says of them. Returns those still open."""
    from rulewheel.checks.changed_as_asked import changed_as_asked
    from rulewheel_app.hooks.code.obeyed import Followed, FollowedFile
    from rulewheel_app.repo.commit_log import CommitLog

    top = source.checkout.top
    followed, log = FollowedFile(spool.place, top, source.path), CommitLog(top)
    rule_ids = {each.rule_id for each in open_}.intersection(index.ids)
    checks = {id_: active_check(index.rule(index.ids.index(id_))) for id_ in rule_ids}
    repo = source.checkout.repo
    present = {f.id_in(repo): f for f in find_findings(checks.values(), source.path, text)}
    left = []
    for each in (each for each in open_ if each.rule_id in checks):
        finding, snippet = present.get(each.id), Snippet(each.snippet, each.line)
        if finding and finding.suppressed:
            flagged = as_flagged(finding, repo, finding.snippet, by_agent=by == "agent")
            spool.verdicts(f"suppressed-{each.id}", {each.rule_id: [flagged]}, by)
        elif not finding and changed_as_asked(
            checks[each.rule_id].check, snippet, source.path, text
        ):
            spool.observed(each.rule_id, each.id, "obeyed" if by == "agent" else "fixed")
            gone = Followed(each.id, each.rule_id, each.snippet, each.line, spool.now, log.now)
            gone.state = "obeyed" if by == "agent" else "kept"
            followed.add(gone)
        else:
            each.misses += finding is None
            left.append(each)
    followed.save()
    return left


def note_overrides(
    spool: Spool,
    rules: list[Json],
    source: SourceFile,
    before: str,
    after: str,
    authored: Container[str],
    conversation: str,
) -> None:
    """A person turned the agent's code into what a rule flags. `before` is redacted.

    The agent need not have been caught first: it also obeys the rules that it is told.
    """
    from rulewheel.checks.changed_as_asked import fixed_line, layout_free
    from rulewheel_app.hooks.code.obeyed import Followed, FollowedFile

    followed, repo = (
        FollowedFile(spool.place, source.checkout.top, source.path),
        source.checkout.repo,
    )
    lines = redact(after).split("\n")
    gone = Counter(map(str.strip, before.split("\n"))) - Counter(map(str.strip, lines))
    replaced = {layout_free(line) for line in gone if line in authored}
    findings = find_findings(map(active_check, rules), source.path, after, before)
    for finding in findings[:MOST_RECORDED]:
        id_, check, snippet = finding.id_in(repo), finding.check, redacted_snippet(finding, lines)
        if snippet and (
            id_ in followed.findings or fixed_line(check.check, snippet, source.path) in replaced
        ):
            flagged = as_flagged(finding, repo, snippet, by_agent=False)
            spool.verdicts(f"undone-{id_}", {check.id: [flagged]}, "nobody", conversation)
            spool.observed(check.id, id_, "undone")
            followed.add(Followed(id_, check.id, *snippet, spool.now, state="undone"))
    followed.save()


def redacted_file(text: str, findings: list[Finding]) -> list[str]:
    """Its lines, unless none of these needs them: a notebook's outputs may be huge."""
    return [] if all(each.embedded for each in findings) else redact(text).split("\n")


def code_around(finding: Finding, lines: list[str]) -> tuple[list[str], int, int]:
    """The redacted lines of its code, which may not be the file's, and its first and last."""
    if embedded := finding.embedded:
        return _redacted_lines(embedded.code), embedded.line, embedded.end_line
    return lines, finding.line, finding.end_line


@lru_cache(maxsize=4)
def _redacted_lines(code: str) -> list[str]:
    return redact(code).split("\n")


def redacted_snippet(finding: Finding, lines: list[str]) -> Snippet | None:
    """Only the whole file shows that a line belongs to a private key."""
    if finding.snippet is None:
        return None
    lines, first, _ = code_around(finding, lines)
    top = first - finding.snippet.line
    own = finding.snippet.text.split("\n")
    safe = [
        line if whole.endswith(line) else line[: -len(line.lstrip()) or None] + whole.lstrip()
        for line, whole in zip(own, lines[top:], strict=False)
    ]
    return Snippet("\n".join(safe)[: 2 * MAX_SNIPPET_CHARS], finding.snippet.line)


def as_flagged(finding: Finding, repo: str | None, snippet: Snippet | None, by_agent: bool) -> Json:
    return {
        "id": finding.id_in(repo),
        "path": shown_path(finding.repo_path),
        "line": finding.line,
        "shadow": finding.check.shadow,
        "blocking": by_agent and finding.check.blocks and not finding.check.shadow,
        "suppressed": finding.suppressed,
        "suppressed_by_agent": finding.suppressed and by_agent,
    } | ({"snippet": snippet.text, "snippet_line": snippet.line} if snippet else {})
