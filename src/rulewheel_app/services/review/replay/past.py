"""A project's past chats and commits, read once for any number of checks."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.config.identity import project_of
from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.git import BlobReader, git_paths, resolve_commit
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.history.commit_actions import PastCommit, newest_commits
from rulewheel_app.sources.transcripts.chat_actions import PastChat, read_chat
from rulewheel_app.sources.transcripts.chat_surroundings import Repository
from rulewheel_app.sources.transcripts.find_chats import own_transcripts, worktrees_of

SECONDS = 3.0  # a person is waiting
_MOST_COMMITS, _LARGEST_FILE = 200, 256 * 1024


@dataclass(frozen=True)
class Past:
    """The newest first. `unread` chats were out of time. `withheld` ones are not the caller's."""

    chats: Sequence[PastChat] = ()
    commits: Sequence[PastCommit] = ()
    unread: int = 0
    withheld: bool = False


@contextmanager
def past_of(
    workspace: Workspace, seconds: float = SECONDS, earlier: Past | None = None
) -> Iterator[Past]:
    """Empty unless the workspace's folder is its project's. `earlier` spares reading the chats."""
    folder, withheld = workspace.folder, not workspace.owns_chats
    if not folder or not _is_the_projects(folder, workspace):
        yield Past(withheld=withheld)
        return
    top = Path(found) if (found := git_top(folder)) else None
    with BlobReader(top or folder, _LARGEST_FILE) as blobs:
        commits, paths = [], []
        with suppress(RulewheelError):  # then the replay speaks of no commit
            if top:
                commits, paths = (
                    newest_commits(top, _MOST_COMMITS, blobs),
                    git_paths(top, "ls-files"),
                )
        if earlier:
            yield Past(earlier.chats, commits, earlier.unread, withheld)
            return
        repository = Repository(worktrees_of(folder) or [folder.resolve()], frozenset(paths))
        files = [] if withheld else own_transcripts(folder)
        chats, unread = read_chats(files, repository, seconds)
        yield Past(chats, commits, unread, withheld)


def outline_of_past(workspace: Workspace) -> object:
    """It differs once there is another commit or chat."""
    if not (folder := workspace.folder) or not _is_the_projects(folder, workspace):
        return None
    head = resolve_commit(folder, "HEAD") if git_top(folder) else None
    return head, set(own_transcripts(folder) if workspace.owns_chats else ())


def read_chats(
    files: Sequence[Path], repository: Repository, seconds: float
) -> tuple[list[PastChat], int]:
    """Also how many there was no time for. The last may have only its start."""
    deadline = time.monotonic() + seconds
    chats, conversations = list[PastChat](), set[str]()
    # SpecStory's copy of a conversation holds less than the agent's own, so it comes second.
    own = {file.stem[-36:] for file in files if file.suffix != ".md"}
    for number, file in enumerate(sorted(files, key=_written, reverse=True)):
        if time.monotonic() >= deadline:
            return chats, len(files) - number
        with suppress(OSError):
            chat = read_chat(file, repository, lambda: time.monotonic() < deadline)
            is_copy = file.suffix == ".md" and chat.conversation in own | conversations
            if any(turn.calls for turn in chat.turns) and not is_copy:
                chats.append(chat)
                conversations.add(chat.conversation)
    return chats, 0


def _written(file: Path) -> tuple[float, str]:
    """A clone gives SpecStory's files one time, and their names begin with their dates."""
    try:
        return file.stat().st_mtime // 2, file.name
    except OSError:
        return 0, file.name


def _is_the_projects(folder: Path, workspace: Workspace) -> bool:
    try:
        return project_of(workspace.deployment.settings, folder) == workspace.project
    except RulewheelError:
        return False
