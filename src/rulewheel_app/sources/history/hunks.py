"""The hunks between two versions of a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rulewheel.text.unified_diff import hunk_headed_by
from rulewheel_app.repo.git import run_git


@dataclass(frozen=True, order=True)
class Hunk:
    """Lines count from 0 and keep their ends. An insertion goes before line `start`."""

    start: int
    new_start: int
    removed: tuple[str, ...]
    added: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.removed)


def split_lines(text: str) -> list[str]:
    """As git counts them, which `str.splitlines` does not."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def read_hunks(
    repo: Path, old_blob: str, blob: str, before: Sequence[str], after: Sequence[str]
) -> list[Hunk]:
    """Git says only where they are: their text comes from the decoded lines."""
    options = ("--unified=0", "--text", "--histogram", "--ignore-cr-at-eol")
    hunks = []
    for line in run_git(repo, "diff", *options, old_blob, blob, "--").decode("latin-1").split("\n"):
        if (found := hunk_headed_by(line)) and found.old is not None and found.new is not None:
            old, new = (slice(side.start - 1, side.stop - 1) for side in (found.old, found.new))
            hunks.append(Hunk(old.start, new.start, tuple(before[old]), tuple(after[new])))
    return hunks


def applied(before: Sequence[str], hunks: Iterable[Hunk]) -> str:
    lines: list[str] = []
    done = 0
    for hunk in sorted(hunks):
        lines += [*before[done : hunk.start], *hunk.added]
        done = hunk.end
    return "".join([*lines, *before[done:]])
