"""What the work tree, the index or some commits change, as actions for the rules on conduct."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Literal

from rulewheel.actions.action import Action, Sides
from rulewheel.actions.change_actions import TREE, TouchedFile, actions_of_change
from rulewheel.checks.conduct.settle import OF_A_DIFF, OF_VERSIONS, Change
from rulewheel.errors import WrongCallError
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.checking.changed_files import (
    baseline,
    commit_range,
    range_ends,
    raw_changes,
    work_tree_differences,
)
from rulewheel_app.checking.targets import is_generated
from rulewheel_app.repo.git import (
    BlobReader,
    ChangedPath,
    GitRefusedError,
    git_line,
    git_paths,
    parse_raw_diff,
    resolve_commit,
    run_git,
)
from rulewheel_app.repo.incoming_commits import incoming_changes, merge_heads
from rulewheel_app.repo.text_files import UncheckableError, plain_text, read_file

_ALLOWS = re.compile(r"(?im)^Rulewheel-Allow: *(\w{4,})")
_SCISSORS = re.compile(r"(?ms)^\S+ -+ >8 -+$.*")


@dataclass(frozen=True)
class Comparison:
    """Of the work tree with HEAD, unless it says otherwise. `message` is the coming commit's."""

    staged: bool = False
    base: str | None = None
    commits: str | None = None
    message: str | None = None


@dataclass
class RepositoryChange:
    """`allowed` has, by a rule's id or its prefix, the commit whose message lets it pass.

    `unread` gains each file whose text a rule asks for in vain, with the reason.
    """

    root: Path
    blobs: BlobReader
    allowed: dict[str, str] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    start: str = ""

    def read(self, asked: Comparison) -> Change:
        root, head = self.root, resolve_commit(self.root, "HEAD")
        base, tip, end = asked.base, "HEAD", head
        if asked.commits:
            base, tip = range_ends(asked.commits)
            self.start, end = commit_range(root, asked.commits)
            changed = raw_changes(root, self.start, end)
        else:
            self.start, changed = baseline(root, base), self._uncommitted(asked.staged, base)
        files = list(self._files(changed, on_disk=not (asked.staged or asked.commits)))
        branch = _new_branch(root, base, tip) if base else branch_named(root, "HEAD")
        *actions, commit = actions_of_change(files, asked.message, branch)
        if base and end:
            actions += self._commits(end, branch)
        if not asked.commits and (asked.message or self._has_more_than_head(asked, files)):
            self._note_allowed("" if agent_here() else asked.message or "", "this commit")
            actions.append(commit)
        # So that each file is named, and not only a commit's first.
        written = [each for each in actions if each.verb == "write"]
        actions[:0] = [
            Action("stage", TREE, texts=each.texts, paths=partial(list, [each.path]))
            for each in written
        ]
        known = OF_A_DIFF | OF_VERSIONS | ({"on_branch"} if branch else set())
        if asked.message is not None or base:
            known |= {"message", "subject"}
        if base and branch and actions:
            known |= {"branch", "name"}
            actions.append(Action("branch", TREE, texts={"name": branch}))
        return Change(actions, known, leaves=bool(base and actions))

    def _has_more_than_head(self, asked: Comparison, files: list[TouchedFile]) -> bool:
        return bool(self._uncommitted(asked.staged, None) if asked.base else files)

    def _uncommitted(self, staged: bool, base: str | None) -> list[ChangedPath]:
        changed = raw_changes(self.root, *["--cached"] * staged, baseline(self.root, base))
        for start, end in () if base else incoming_changes(self.root):
            theirs = {each.path for each in raw_changes(self.root, start, end)} if start else set()
            changed = [each for each in changed if each.path not in theirs]
        untracked = [] if staged else git_paths(self.root, "ls-files", "-o", "--exclude-standard")
        # A file that was moved brings no new text.
        found = work_tree_differences(self.root, base) if untracked else ()
        origins = {each.path: each.earlier_blob for each in found}
        new = (ChangedPath("A", p, p, origins[p], "on disk") for p in untracked if p in origins)
        return [*changed, *new]

    def _files(self, changed: list[ChangedPath], on_disk: bool) -> Iterator[TouchedFile]:
        for each in changed:
            if each.status in "DR" and not is_generated(each.old_path):
                yield TouchedFile(each.old_path, "deleted")
            if each.status != "D" and not is_generated(each.path):
                how: Literal["created", "changed"] = "changed"
                how = "created" if each.status in "ARC" else how
                yield TouchedFile(each.path, how, cache(partial(self._sides, each, on_disk)))

    def _sides(self, file: ChangedPath, on_disk: bool) -> Sides:
        try:
            is_file = on_disk and file.blob
            new = read_file(self.root / file.path) if is_file else self._blob(file.blob, file.path)
            texts = plain_text(self._blob(file.old_blob, file.old_path)), plain_text(new)
        except UncheckableError as error:
            self.unread[file.path], texts = str(error), (None, None)
        if texts[1] is None or not file.blob:
            return Sides("", "", whole=False)
        return Sides(texts[0] or "", texts[1], whole=True)

    def _blob(self, blob: str | None, path: str) -> bytes:
        return self.blobs.to_check(blob, path) if blob else b""

    def _commits(self, end: str, branch: str | None) -> Iterator[Action]:
        """Each with its own message and files. A merge has neither."""
        span = ("--no-merges", "--reverse", "--format=%H%n%B", f"{self.start}..{end}", "--")
        log = run_git(self.root, "log", "-z", *span).decode(errors="replace")
        messages = dict(entry.partition("\n")[::2] for entry in log.split("\0") if entry)
        command = ("diff-tree", "--stdin", "-r", "--root", "--raw", "-z", "--no-abbrev", "-M")
        ids = "".join(f"{id_}\n" for id_ in messages).encode()
        changed: dict[str, list[ChangedPath]] = {}
        own: list[ChangedPath] = []
        for entry in parse_raw_diff(run_git(self.root, *command, stdin=ids)):
            if isinstance(entry, str):
                own = changed[entry] = []
            else:
                own.append(entry)
        for id_, message in messages.items():
            files = list(self._files(changed.get(id_, []), on_disk=False))
            commit = actions_of_change(files, message, branch)[-1]
            commit.words = "commit", id_[:8]
            self._note_allowed(message, commit.summary)
            yield commit

    def _note_allowed(self, message: str, commit: str) -> None:
        self.allowed |= dict.fromkeys(_ALLOWS.findall(message), commit)


def is_merging(root: Path) -> bool:
    """Then the index holds other people's commits."""
    return bool(merge_heads(root))


def message_in(file: Path, folder: Path) -> str:
    """As git will store it. Git keeps comments where it opens no editor, and then says so."""
    try:
        text = _SCISSORS.sub("", plain_text(read_file(file)) or "")
    except UncheckableError as error:
        raise WrongCallError(f"{file}: {error}") from error
    options = ["--strip-comments"] * (os.environ.get("GIT_EDITOR") != ":")
    return run_git(folder, "stripspace", *options, stdin=text.encode()).decode(errors="replace")


def branch_named(root: Path, revision: str) -> str | None:
    """The branch that it names, here or on a remote."""
    name = ""
    with suppress(GitRefusedError):
        name = git_line(root, "rev-parse", "--symbolic-full-name", revision)
    if revision == "HEAD" and not name.startswith("refs/"):
        with suppress(GitRefusedError):  # one that has no commit yet
            name = git_line(root, "symbolic-ref", "--quiet", "HEAD")
    found = re.fullmatch(r"refs/(?:heads|remotes/[^/]+)/(.+)", name)
    return found[1] if found else None


def _new_branch(root: Path, base: str, tip: str) -> str | None:
    """Work that is compared with another branch has one of its own. CI names it in a variable."""
    named = os.environ.get("GITHUB_HEAD_REF") or os.environ.get("CI_COMMIT_REF_NAME")
    own = branch_named(root, tip) or (named if tip == "HEAD" else None)
    return own if own and branch_named(root, base) not in (None, own) else None
