"""Running every kind of rule on what was sent: a diff, whole files, a command or some steps."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.change_actions import TouchedFile, actions_of_change
from rulewheel.checks.conduct.episodes import played, steps_of
from rulewheel.checks.conduct.settle import (
    OF_A_DIFF,
    OF_FILES,
    OF_VERSIONS,
    Change,
    settle_call,
    settle_change,
)
from rulewheel.checks.findings import ActiveCheck
from rulewheel.checks.scope import in_scope
from rulewheel.ids import content_id
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel.syntax.source import Source
from rulewheel_app.checking.conduct_scan import finding_at, with_conduct
from rulewheel_app.checking.excerpts import Excerpt, repo_path_of, scan_excerpts
from rulewheel_app.checking.repository_change import branch_named
from rulewheel_app.checking.scan import Scan
from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.git import BlobReader, Unread
from rulewheel_app.repo.text_files import plain_text


@dataclass(frozen=True)
class SentWork:
    """A diff's `excerpts` and `files`, or only the excerpts of whole files, or else `steps`.

    Steps with no `past` are one step, of which nothing says what came before it.
    `top` is the sender's repository, and `earlier` gives a file's text before the change.
    """

    excerpts: Sequence[Excerpt] = ()
    files: Sequence[TouchedFile] | None = None
    steps: object = None
    past: bool = True
    branch: str | None = None
    top: str = ""
    earlier: Callable[[str], str | None] | None = None

    @classmethod
    def of_steps(cls, command: str | None, steps: object) -> "SentWork":
        if command or steps is None:
            return cls(steps={"run": command}, past=False)
        return cls(steps=steps)

    def within(self, top: Path | None) -> "SentWork":
        """With what the sender's checkout tells, if that is at hand."""
        if top is None or not git_top(top):
            return replace(self, top=str(top or ""))
        earlier = partial(_at_head, top)
        return replace(self, top=str(top), branch=branch_named(top, "HEAD"), earlier=earlier)


def scan_sent(checks: Sequence[ActiveCheck], work: SentWork, resting: Mapping[str, str]) -> Scan:
    if work.steps is not None:
        return _scan_steps(checks, work, resting)
    scan = scan_excerpts(checks, work.excerpts)
    if all(each.check.conduct() is None for each in checks):
        return scan
    if work.files is None:
        files = list(_whole_files(work))
        known = OF_FILES | OF_VERSIONS if work.earlier else OF_FILES
        actions = actions_of_change(files, branch=work.branch)[:-1]
    else:
        files, known = list(work.files), OF_A_DIFF
        actions = actions_of_change(files, branch=work.branch)
    change = Change(actions if files else (), known | ({"on_branch"} if work.branch else set()))
    settle = partial(settle_change, change=change)
    return with_conduct(scan, change.actions, settle, scan.content_id, resting)


def _at_head(top: Path, path: str) -> str | None:
    with BlobReader(top, MAX_CHECKED_FILE_BYTES) as blobs:
        data = blobs.read(f"HEAD:{path}") if path.isprintable() else Unread.ABSENT
    if isinstance(data, Unread):
        return None if data is Unread.ABSENT else ""
    return plain_text(data) or ""


def _whole_files(work: SentWork) -> Iterator[TouchedFile]:
    for file in work.excerpts:
        path = repo_path_of(file.path)
        old = work.earlier(path) if work.earlier else ""
        if not work.earlier or old != file.content:
            sides = partial(Sides, old or "", file.content, bool(work.earlier))
            yield TouchedFile(path, "created" if old is None else "changed", sides)


def _scan_steps(checks: Sequence[ActiveCheck], work: SentWork, resting: Mapping[str, str]) -> Scan:
    actions, history = played(work.steps, work.top, work.branch or "")
    steps = steps_of(work.steps)
    scan = scan_excerpts(checks, list(_written(actions)))
    scan = replace(scan, content_id=content_id(steps))
    if command := steps[-1].get("run"):
        scan = _with_swaps(scan, command, [one for one in actions if one.verb == "run"])
    settle = partial(settle_call, actions=actions, history=history, has_past=work.past)
    return with_conduct(scan, actions, settle, scan.content_id, resting)


def _written(actions: Sequence[Action]) -> Iterator[Excerpt]:
    for action in actions:
        if action.verb == "write" and action.tree and action.sides:
            sides = action.sides()
            old, new = set(sides.old.split("\n")), sides.new.split("\n")
            added = {number for number, line in enumerate(new, 1) if line not in old}
            yield Excerpt(action.path, sides.new, added=added)


def _with_swaps(scan: Scan, command: str, runs: Sequence[Action]) -> Scan:
    source, findings, evaluated = Source(command, "bash"), list(scan.findings), Counter[str]()
    for check in scan.checks:
        run = next((one for one in runs if in_scope(check.scope, f"{one.path}_")), None)
        if run and (swap := check.check.swap):
            evaluated[check.id] = 1
            if hits := check.check.find(source):
                cure = f"Run `{swap[1]}` in place of `{swap[0]}`."
                found = finding_at(check, run, cure, scan.content_id)
                findings.append(replace(found, fixable=all(hit.make_fix for hit in hits)))
    return replace(scan, findings=tuple(findings), evaluated=scan.evaluated + evaluated)
