"""The one place that runs git.

Callers prefer plumbing commands, which ignore most of a user's configuration, ask for `-z`
output, and pass revisions through `resolve_commit`.
"""

import os
import subprocess
import weakref
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Self

from rulewheel.errors import RulewheelError
from rulewheel.limits import largest_file
from rulewheel_app.repo.text_files import UncheckableError, too_large

_SETTINGS = (
    "color.ui=false",
    "core.quotePath=false",
    "diff.algorithm=myers",
    "diff.autoRefreshIndex=true",
    "diff.indentHeuristic=true",
    "diff.interHunkContext=0",
    "diff.mnemonicPrefix=false",
    "diff.noprefix=false",
    f"diff.orderFile={os.devnull}",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "i18n.logOutputEncoding=UTF-8",
    "log.showSignature=false",
)
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-color")
# No setting turns these off, so each command that has them gets its flags.
_FLAGS = {
    "blame": ("--no-textconv", "--no-ignore-revs-file"),
    "diff": _PLAIN_DIFF,
    "log": _PLAIN_DIFF,
    "show": _PLAIN_DIFF,
}
# Git sets the first three for its hooks, and they would outrank the folder that was asked for.
# GIT_INDEX_FILE stays: during `git commit -a` it names what is about to be committed.
_DROPPED_VARIABLES = frozenset(
    {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF"}
    | {"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"}
)
_VARIABLES = {
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}


class GitRefusedError(RulewheelError):
    """Git ran and failed. `cause` is what it said, which may be nothing."""

    def __init__(self, command: str, cause: str) -> None:
        super().__init__(f"git {command} failed" + (f": {cause}" if cause else ""))
        self.cause = cause


def run_git(repo: Path, *args: str, stdin: bytes = b"") -> bytes:
    """Return git's output. Paths among the arguments are literal, never globs."""
    with _start(repo, args, stderr=subprocess.PIPE) as process:
        output, complaint = process.communicate(stdin)
    if process.returncode:
        lines = complaint.decode(errors="replace").splitlines()
        cause = " ".join(line.removeprefix("fatal: ").strip() for line in lines if line.strip())
        raise GitRefusedError(args[0], cause)
    return output


def git_line(repo: Path, *args: str) -> str:
    """The answer of a command that prints one id, path or word."""
    return os.fsdecode(run_git(repo, *args)).removesuffix("\n")


def git_paths(repo: Path, command: str, *args: str) -> list[str]:
    """The answer of a command that lists paths."""
    return os.fsdecode(run_git(repo, command, "-z", *args)).split("\0")[:-1]


def ignored_among(repo: Path, paths: Sequence[str]) -> set[str]:
    """Those that git ignores, whether or not they exist. None of them where it cannot say."""
    asked = b"".join(os.fsencode(f"./{path}\0") for path in paths)
    with suppress(RulewheelError):  # it also fails to say that there are none
        answer = run_git(repo, "check-ignore", "-z", "--stdin", stdin=asked)
        return {path.removeprefix("./") for path in os.fsdecode(answer).split("\0")}
    return set()


def resolve_commit(repo: Path, revision: str) -> str | None:
    """The full id of the commit that a revision names, if it names one."""
    if revision.startswith(("-", "^")):
        return None
    try:
        if ":" in revision:  # a suffix would become part of one such as `:/subject`
            revision = git_line(repo, "rev-parse", "--verify", "--quiet", revision)
        return git_line(repo, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
    except GitRefusedError as error:
        if "dereferences to" in error.cause or not error.cause:
            return None
        raise


@dataclass(frozen=True)
class ChangedPath:
    """One path of a raw diff. A side that is no regular file has no blob."""

    status: str
    old_path: str
    path: str
    old_blob: str | None
    blob: str | None


def parse_raw_diff(output: bytes) -> Iterator[ChangedPath | str]:
    """Read `--raw -z`. A string is the id of the commit whose changes follow it."""
    fields = iter(os.fsdecode(output).split("\0")[:-1])
    for field in fields:
        if not field.startswith(":"):
            yield field
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split()
        old_path = next(fields)
        yield ChangedPath(
            status=status[0],
            old_path=old_path,
            path=next(fields) if status[0] in "RC" else old_path,
            old_blob=old_blob if old_mode.startswith("100") else None,
            blob=blob if mode.startswith("100") else None,
        )


class Unread(Enum):
    ABSENT = auto()
    TOO_LARGE = auto()


class BlobReader:
    """Reads any number of blobs through one git process, which starts on first use."""

    def __init__(self, repo: Path, max_bytes: int) -> None:
        self._repo = repo
        self._max_bytes = max_bytes
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob: str, path: str = "") -> bytes | Unread:
        """`blob` is an object id. Its file's `path` may allow it more bytes."""
        if self._process is None:
            self._process = _start(self._repo, ("cat-file", "--batch"), subprocess.DEVNULL)
            self._stop = weakref.finalize(self, _stop, self._process)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None
        assert answers is not None
        with suppress(BrokenPipeError):
            requests.write(f"{blob}\n".encode())
            requests.flush()
        header = answers.readline().split()
        if header[-1:] == [b"missing"]:
            return Unread.ABSENT
        if header and int(header[2]) > largest_file(path, self._max_bytes):
            self.close()  # cheaper than reading to its end
            return Unread.TOO_LARGE
        if header and len(data := answers.read(int(header[2]) + 1)) > int(header[2]):
            return data[:-1]
        self.close()  # git ends when an object is damaged, or a partial clone cannot fetch it
        return Unread.ABSENT

    def to_check(self, blob: str, path: str) -> bytes:
        """Raises what `read_file` would."""
        if (data := self.read(blob, path)) is Unread.TOO_LARGE:
            raise too_large(path)
        if data is Unread.ABSENT:
            raise UncheckableError("a version of it is not in this clone")
        return data

    def close(self) -> None:
        if self._process is not None:
            self._stop()
            self._process = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _start(repo: Path, args: tuple[str, ...], stderr: int) -> subprocess.Popen[bytes]:
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    inherited = {k: v for k, v in os.environ.items() if k not in _DROPPED_VARIABLES}
    # That command refuses to be told that its paths are literal.
    variables = _VARIABLES | {"GIT_LITERAL_PATHSPECS": str(int(args[0] != "check-ignore"))}
    try:
        return subprocess.Popen(
            ["git", "-C", repo, *settings, args[0], *_FLAGS.get(args[0], ()), *args[1:]],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=inherited | variables,
        )
    except FileNotFoundError as error:
        raise RulewheelError("git is not installed, or not on the PATH") from error
    except OSError as error:
        raise RulewheelError(f"cannot run git: {error.strerror}") from error


def _stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
