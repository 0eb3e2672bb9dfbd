"""Code that was changed as a rule asks, followed until a person keeps it or puts it back."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal

from rulewheel.checks.changed_as_asked import changed_as_asked
from rulewheel.checks.checker import find_findings
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.snippets import Snippet
from rulewheel.record import Record
from rulewheel_app.hooks.edits.agents_commits import agents_commits
from rulewheel_app.hooks.edits.ledger import DAYS_FOLLOWED, OBEYED, Ledger
from rulewheel_app.hooks.excerpts import redacted
from rulewheel_app.hooks.readable_files import SourceFile
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import (
    checksum,
    files_in,
    read_json,
    remove,
    stamp_of,
    write_json,
)
from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.commit_log import CommitLog, LoggedCommit

Outcome = Literal["kept", "undone"]


class Followed(Record):
    """A finding that is gone. `mark` is the last move of HEAD that has been looked at.

    It is `away` once git has put other files in the worktree, until the changed code is seen again.
    """

    id: str
    rule_id: str
    snippet: str
    line: int
    time: float
    mark: str = ""
    state: Literal["obeyed", "kept", "undone"] = "obeyed"
    away: bool = False


class FollowedFile:
    def __init__(self, place: Place, top: str, path: str) -> None:
        self.top, self.path = top, path
        self._record = place.file(OBEYED, checksum(top, path))
        kept = read_json(self._record)
        self.looked_at = kept.get("looked_at")
        try:
            self.findings = {each["id"]: Followed(**each) for each in kept.get("findings", ())}
        except (TypeError, KeyError):  # damaged, so it starts afresh
            self.findings = {}

    def add(self, finding: Followed) -> None:
        """What a person has put back stays false, however often an agent obeys after that."""
        known = self.findings.get(finding.id)
        if not (known and known.state == "undone" and finding.state == "obeyed"):
            self.findings[finding.id] = finding
            self.looked_at = None

    def save(self) -> None:
        if not self.findings:
            remove(self._record)
            return
        own = {"top": self.top, "path": self.path, "looked_at": self.looked_at}
        write_json(self._record, own | {"findings": list(map(vars, self.findings.values()))})


def follow(
    place: Place, ledger: Ledger, now: float, check_of: Callable[[str], ActiveCheck | None]
) -> Iterator[tuple[Followed, Outcome]]:
    """What people have done since the last look. Call it under the lock."""
    if ledger.is_command_running():  # whatever is new may be the agent's doing
        return
    log_of = cache(lambda top: CommitLog(top, agents_commits(place)))
    for record in files_in(place.file(OBEYED)):
        kept = read_json(record)
        if not ("top" in kept and "path" in kept and os.path.isdir(kept["top"])):
            remove(record)
            continue
        file, log = FollowedFile(place, kept["top"], kept["path"]), log_of(kept["top"])
        real = os.path.join(file.top, *file.path.split("/"))
        state = [log.now, stamp_of(real)]
        is_news = state != file.looked_at
        if is_news:
            source = SourceFile(real, file.path, Checkout(file.top))
            waiting = [each for each in file.findings.values() if each.state != "undone"]
            checks = {each.rule_id: check for each in waiting if (check := check_of(each.rule_id))}
            look = _Look(source, log, checks, not ledger.was_changed_by_agent(real))
            edited = state[1:] != (file.looked_at or [])[1:]
            yield from look.outcomes([each for each in waiting if each.rule_id in checks], edited)
            file.looked_at = state
        own = file.findings.items()
        file.findings = {id_: f for id_, f in own if now - f.time < DAYS_FOLLOWED * 86_400}
        if is_news or len(file.findings) < len(own):
            file.save()


class _Look:
    def __init__(
        self, source: SourceFile, log: CommitLog, checks: dict[str, ActiveCheck], by_person: bool
    ) -> None:
        self._source = source
        self._log = log
        self._checks = checks
        # A tool that runs before a commit may have set the unstaged changes aside.
        self._by_person = by_person and "GIT_INDEX_FILE" not in os.environ
        self._text = cache(self._read)
        self._ids = cache(self._ids_in)
        self._stashed = cache(lambda: log.stashed(source.path))

    def outcomes(
        self, findings: Sequence[Followed], edited: bool
    ) -> Iterator[tuple[Followed, Outcome]]:
        for each in findings:
            outcome = None
            # A new branch, say, leaves the file alone.
            moves = self._log.moves_since(each.mark) if edited else ()
            each.away |= not all(move.was_made_here or move.stays for move in moves)
            for commit in self._log.persons_commits(each.mark, self._source.path):
                outcome = self._of_commit(each, commit) or outcome
            each.mark = self._log.now
            if edited and each.id not in self._ids(self._text(None)):
                each.away = each.away and not self._is_as_asked(each, self._text(None))
            elif edited and self._by_person and not each.away:
                outcome = "undone"
            if outcome and outcome != each.state:
                each.state = outcome
                yield each, outcome

    def _of_commit(self, finding: Followed, commit: LoggedCommit) -> Outcome | None:
        text = self._text(commit.id)
        if finding.id in self._ids(text):
            return None if finding.id in self._ids(self._text(f"{commit.id}^")) else "undone"
        if finding.state == "kept" or self._is_stashed(finding):
            return None
        return "kept" if self._is_as_asked(finding, text) else None

    def _is_stashed(self, finding: Followed) -> bool:
        return finding.away and any(self._is_as_asked(finding, text) for text in self._stashed())

    def _is_as_asked(self, finding: Followed, text: str) -> bool:
        check, snippet = self._checks[finding.rule_id].check, Snippet(finding.snippet, finding.line)
        return changed_as_asked(check, snippet, self._source.path, redacted(text))

    def _read(self, revision: str | None) -> str:
        source = self._source
        return self._log.text(revision, source.path) if revision else source.text() or ""

    def _ids_in(self, text: str) -> set[str]:
        found = find_findings(self._checks.values(), self._source.path, text)
        return {finding.id_in(self._source.checkout.repo) for finding in found}
