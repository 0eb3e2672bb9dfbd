"""Which transcripts on this machine are a project's."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.text.decode import decode
from rulewheel_app.agents import all_agents
from rulewheel_app.agents.agent import Agent
from rulewheel_app.agents.opencode import EXPORT_START
from rulewheel_app.repo.checkout import git_top
from rulewheel_app.repo.git import run_git
from rulewheel_app.repo.text_files import read_start
from rulewheel_app.sources.transcripts.reader import Transcript


def own_transcripts(folder: Path) -> list[Path]:
    """Of chats begun anywhere in the repository's worktrees, or else under the folder."""
    roots = worktrees_of(folder) or [folder.resolve()]
    own = [path for agent in all_agents() for path in _begun_in(roots, agent)]
    saved = {p for root in (*roots, folder.resolve()) for p in root.glob(".specstory/history/*.md")}
    return _in_order([*own, *saved])


def agents_transcripts(agent: Agent, folder: Path) -> list[Path]:
    return _begun_in(worktrees_of(folder) or [folder.resolve()], agent)


def named_transcripts(paths: Sequence[Path]) -> list[Path]:
    """Each file, and each in a folder that may be a transcript."""
    found = []
    for path in paths:
        if not path.exists():
            raise WrongCallError(f"there is no file or folder {path}")
        within = (file for file in path.rglob("*") if _may_be_one(file))
        found += [file for file in within if file.is_file()] if path.is_dir() else [path]
    return _in_order(found)


def _may_be_one(file: Path) -> bool:
    if file.suffix.lower() == ".json":  # most are something else, and not worth a mention
        return EXPORT_START.match(decode(read_start(file, 400))) is not None
    return file.name.lower().endswith((".jsonl", ".jsonl.zst", ".md"))


def _in_order(paths: Sequence[Path]) -> list[Path]:
    """An original before its forks, and before SpecStory's copy, which holds less."""
    present = {path for path in paths if path.exists()}
    return sorted(present, key=lambda p: (p.suffix.lower() == ".md", p.stat().st_mtime, p))


def worktrees_of(folder: Path) -> list[Path]:
    try:
        listed = os.fsdecode(run_git(folder, "worktree", "list", "--porcelain"))
    except RulewheelError:
        return []
    # In a submodule, the list names git's own folder and not the files'.
    top = git_top(folder) or folder
    return [Path(path).resolve() for path in (top, *re.findall(r"(?m)^worktree (.*)$", listed))]


def _begun_in(roots: Sequence[Path], agent: Agent) -> list[Path]:
    return [path for path in agent.chat_files(roots) if _is_own(path, roots)]


def _is_own(path: Path, roots: Sequence[Path]) -> bool:
    try:
        if (folder := Transcript(path).folder()) is None or not folder.is_absolute():
            return False
        folder = folder.resolve()
        for place in (folder, *folder.parents):
            if place in roots:
                return True
            if (place / ".git").exists():  # another repository, within this one or not
                return False
    except (OSError, ValueError):
        pass  # nothing says that it is this project's
    return False
