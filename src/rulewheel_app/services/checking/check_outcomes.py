"""What a worktree and its commits say of earlier findings, and whose doing that is."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from rulewheel.checks.changed_as_asked import changed_as_asked, fixed_line
from rulewheel.checks.snippets import Snippet
from rulewheel.domain.judgements import Audience, Basis
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import FindingsObserved
from rulewheel.ids import content_id
from rulewheel.text.redaction import redact
from rulewheel_app.checking.scan import Scan
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.hooks.code.obeyed import Followed, FollowedFile, follow
from rulewheel_app.hooks.edits.agents_commits import agents_commits
from rulewheel_app.hooks.edits.ledger import OBEYED, Ledger
from rulewheel_app.local.place import Place, memory_lock
from rulewheel_app.local.private_files import files_in
from rulewheel_app.repo.commit_log import CommitLog, LoggedCommit
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.checking.infer_judgements import (
    OpenFile,
    Past,
    Seen,
    approved,
    observation,
)
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.findings import StoredFinding


class Worktree:
    """As one run of `check` sees it. What an agent's run sees is never taken for a person's act."""

    def __init__(
        self, workspace: Workspace, top: Path, checkout: BranchFindings, audience: Audience
    ) -> None:
        settings = workspace.deployment.settings
        self._workspace = workspace
        self._top = str(top)
        self._checkout = checkout
        self._audience = audience
        self._place = Place.around(self._top, hook_home(settings.home, top))
        self._now = workspace.deployment.clock()
        self.log = CommitLog(self._top, agents_commits(self._place), settings.agents)
        self._versions = cache(self.log.versions)
        self._text = cache(self.log.text)
        self._to_follow: dict[str, list[Followed]] = {}

    def follow_up(self, scan: Scan) -> None:
        """On the changes that were already being followed here."""
        if self._audience is Audience.AGENT or not files_in(self._place.file(OBEYED)):
            return
        checks, now = {check.id: check for check in scan.checks}, self._now.timestamp()
        with memory_lock(self._place.folder):
            events = []
            for finding, outcome in follow(self._place, Ledger(self._place, now), now, checks.get):
                data = FindingsObserved(
                    observations=(observation(finding.rule_id, finding.id, outcome),)
                )
                id_ = content_id(data.model_dump(), now)
                events.append(Event(id_, self._workspace.project, self._now, data))
            if events:
                self._workspace.deployment.append(events)

    def outcomes(self, file: OpenFile, text: str) -> Iterator[Seen]:
        followed = FollowedFile(self._place, self._top, file.path).findings
        texts = cache(lambda path: [self._text(c.id, path) for c in self._versions(path)])
        gone = [f for f in file.fixed_in(text, Past(self._checkout, texts)) if f.id not in followed]
        stashed = self.log.stashed(file.path) if gone else []
        put_aside = {id_ for each in stashed for id_ in file.present(each)}
        by_git = bool(gone) and self.log.is_as_git_left_it(file.path)
        for one in (one for one in gone if one.id not in put_aside):
            by_hand = not by_git and self._is_the_persons_own(one)
            if by_hand or (one.basis is not Basis.UNDONE and self._was_committed(file, one)):
                self._follow(file.path, one.id, one.rule_id, one.snippet, kept=True)
                yield approved(one)
            elif not by_git and one.basis is not Basis.UNDONE:
                self._follow(file.path, one.id, one.rule_id, one.snippet)
                yield one, "obeyed"
        for one in file.back_in(text):
            if one.id not in followed and self._was_put_back(file, one):
                yield one, "undone"

    def remember(self, scan: Scan, repo: str | None) -> None:
        """A rule's own fix is obedience too."""
        for finding in scan.fixed:
            self._follow(finding.repo_path, finding.id_in(repo), finding.check.id, finding.snippet)
        if not self._to_follow:
            return
        with suppress(OSError), memory_lock(self._place.folder):
            for path, findings in self._to_follow.items():
                file = FollowedFile(self._place, self._top, path)
                for each in findings:
                    file.add(each)
                file.save()

    def _follow(
        self, path: str, id_: str, rule_id: str, snippet: Snippet | None, kept: bool = False
    ) -> None:
        if snippet:
            now = self._now.timestamp()
            finding = Followed(id_, rule_id, redact(snippet.text), snippet.line, now, self.log.now)
            finding.state = "kept" if kept else "obeyed"
            self._to_follow.setdefault(path, []).append(finding)

    def _is_the_persons_own(self, finding: StoredFinding) -> bool:
        told_no_agent = not finding.obeyed and self._checkout.kept_from_agents(finding.id)
        return self._audience is Audience.PERSON and told_no_agent

    def _was_committed(self, file: OpenFile, finding: StoredFinding) -> bool:
        """Whether a person has committed the change that ended it."""
        if self._audience is Audience.AGENT or finding.id in self._ids_at(file, "HEAD"):
            return False
        versions = self._versions(file.path)
        last = next(
            (n for n, c in enumerate(versions) if finding.id in self._ids_at(file, c.id)), 0
        )
        mark = self._checkout.mark_of(finding.id)
        since: Sequence[LoggedCommit] = versions[:last]
        if not since and self._checkout.has_had(finding.id):  # it never reached a commit
            since = self.log.persons_commits(mark, file.path)
        return any(c.by_person and self._is_as_asked(file, finding, c) for c in since)

    def _was_put_back(self, file: OpenFile, finding: StoredFinding) -> bool:
        """By a person's commit. A branch that never got the change says nothing."""
        if self._audience is Audience.AGENT:
            return False
        versions = self._versions(file.path)
        has = [finding.id in self._ids_at(file, commit.id) for commit in versions]
        without = has.index(False) if False in has else 0
        if not (without and finding.snippet and versions[without - 1].by_person):
            return False
        # Without a fix, any code from before the mistake would pass for the change.
        has_fix = fixed_line(file.checks[finding.rule_id].check, finding.snippet, file.path)
        later = versions[without - 1].time > (finding.judged_at or self._now).timestamp()
        is_second_time = bool(has_fix) or later or any(has[without:])
        return is_second_time and self._is_as_asked(file, finding, versions[without])

    def _is_as_asked(self, file: OpenFile, finding: StoredFinding, commit: LoggedCommit) -> bool:
        check, text = file.checks[finding.rule_id].check, self._text(commit.id, file.path)
        return bool(finding.snippet and changed_as_asked(check, finding.snippet, file.path, text))

    def _ids_at(self, file: OpenFile, revision: str) -> dict[str, bool]:
        return file.present(self._text(revision, file.path))
