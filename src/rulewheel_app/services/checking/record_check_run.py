"""What a run of `check` records: its verdicts, and what became of earlier findings."""

import os
from contextlib import suppress
from pathlib import Path

from rulewheel.checks.checker import find_findings
from rulewheel.domain.judgements import Audience
from rulewheel.errors import RulewheelError
from rulewheel.events.attribution import Attribution
from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel_app.agents.shell_detection import agent_here, conversation_here
from rulewheel_app.checking.changed_files import work_tree_differences
from rulewheel_app.checking.scan import Scan
from rulewheel_app.checking.targets import Targets
from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.commit_log import CommitLog
from rulewheel_app.repo.git import git_line
from rulewheel_app.repo.text_files import UncheckableError, as_text, read_file
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.checking.check_outcomes import Worktree
from rulewheel_app.services.checking.infer_judgements import (
    Seen,
    observe,
    observe_sent,
    open_files,
    was_changed,
)
from rulewheel_app.services.checking.record_verdicts import record_verdicts, report
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.findings import StoredFinding


def audience_here(readable: bool) -> Audience:
    if agent_here():
        return Audience.AGENT
    return Audience.PERSON if readable and not os.environ.get("CI") else Audience.NOBODY


def record_check(
    workspace: Workspace, scan: Scan, targets: Targets, repo: str | None, audience: Audience
) -> str:
    """Returns the evaluation's id."""
    audience = Audience.AGENT if agent_here() else audience  # whatever it claims
    root = Path(top) if repo and (top := git_top(targets.repository)) else None
    checkout = BranchFindings(workspace, repo, _branch_of(root) if root else None)
    worktree = Worktree(workspace, root, checkout, audience) if root else None
    if worktree:
        worktree.follow_up(scan)
    places = {target.repo_path: target.file for target in targets.files}
    still = {finding.id_in(repo) for finding in (*scan.findings, *scan.fixed, *scan.suppressed)}
    seen: list[Seen] = []
    for file in open_files(workspace, repo, places, scan.checks):
        place = places.get(file.path) or (root and _within(root, file.path))
        if place and any(_is_news(finding, finding.id in still) for finding in file.findings):
            if worktree:
                seen += worktree.outcomes(file, _on_disk(place))
            else:
                observe_sent(workspace, file, _on_disk(place), None, audience)
        # Changed since, or suppressed, it was not accepted as it stood.
        shown = [f for f in file.findings if f.shown_uncommitted and not was_changed(f)]
        if root and any(finding.correct is None for finding in shown):
            changed = {finding.id for finding, _ in seen}
            shown = [finding for finding in shown if finding.id not in changed]
            seen += file.accepted_in(_at_head(root, file.path), shown)
    observe(workspace, seen)
    new = _uncommitted(scan, root) if root and scan.findings and audience is Audience.PERSON else ()
    mark = ""
    if worktree and (still or seen):
        worktree.remember(scan, repo)
        mark = worktree.log.now
    conversation = conversation_here() if audience is Audience.AGENT else None
    by = Attribution(agent_here())
    return record_verdicts(workspace, scan, repo, audience, checkout, new, conversation, mark, by)


def record_change(
    workspace: Workspace,
    evaluation_id: str,
    repo: str | None,
    folder: Path,
    base: str | None,
    staged: bool,
) -> None:
    """The diff that it saw, so that a merge can be compared with it."""
    from rulewheel_app.checking.checked_diff import pull_request_number, seen_change

    change = ChangeEvaluated(
        evaluation_id=evaluation_id,
        repo=repo,
        pr_number=pull_request_number(os.environ),
        agent=agent_here(),
        **seen_change(folder, base, staged),
    )
    report(workspace, [change])


def _is_news(finding: StoredFinding, is_there: bool) -> bool:
    return was_changed(finding) if is_there else not finding.correct


def _uncommitted(scan: Scan, root: Path) -> set[str]:
    """The fingerprints of the findings that HEAD does not have."""
    new = set()
    with suppress(RulewheelError):
        changed = {difference.path for difference in work_tree_differences(root, None)}
        for path in changed.intersection(finding.repo_path for finding in scan.findings):
            own = [finding for finding in scan.findings if finding.repo_path == path]
            old = find_findings({f.check for f in own}, path, _at_head(root, path))
            new |= {f.fingerprint for f in own} - {f.fingerprint for f in old}
    return new


def _branch_of(root: Path) -> str | None:
    """CI checks out a commit, and names its branch in a variable."""
    try:
        return git_line(root, "symbolic-ref", "--quiet", "--short", "HEAD")
    except RulewheelError:
        return os.environ.get("GITHUB_HEAD_REF") or os.environ.get("CI_COMMIT_REF_NAME")


def _within(root: Path, path: str) -> Path | None:
    """A stored path may be any producer's."""
    place = (root / path).resolve()
    return place if place.is_relative_to(root) else None


def _on_disk(place: Path) -> str:
    with suppress(UncheckableError):
        return file.text if (file := as_text(read_file(place))) else ""
    return ""


def _at_head(root: Path, path: str) -> str:
    return CommitLog(str(root)).text("HEAD", path)
