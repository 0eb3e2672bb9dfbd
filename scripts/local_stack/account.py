"""Runs programs as the servers' user: the caller, or `nobody` for root, which servers refuse."""

import os
import pwd
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from local_stack.errors import StackError

Command = Sequence[str | Path]


def hand_over(path: Path) -> None:
    if user := _unprivileged():
        os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)


def write(path: Path, text: str) -> Path:
    # Made anew: root must not write through a link that the servers' user has left there.
    path.unlink(missing_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    hand_over(path)
    return path


def make_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    hand_over(path)
    return path


def run(
    command: Command, folder: Path, *, stdin: str = "", variables: Mapping[str, str] | None = None
) -> None:
    _run(command, input=stdin, **_options(folder, variables or {}))


def run_as_caller(command: Command, folder: Path, variables: Mapping[str, str]) -> None:
    """For downloads, which need the caller's proxies, mirrors and certificates."""
    _run(command, input="", cwd=folder, env={**os.environ, **variables})


def spawn(command: Command, folder: Path, log: Path) -> int:
    """Start a process that outlives this one, and return its id."""
    with log.open("ab") as output:
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **_options(folder, {}),
        ).pid


def _run(command: Command, **options: Any) -> None:
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", **options
    )
    if done.returncode:
        raise StackError(f"{Path(command[0]).name} failed:\n{done.stdout.strip()}")


def _options(folder: Path, variables: Mapping[str, str]) -> dict[str, Any]:
    # A bare environment: the caller's PGHOST or JAVA_OPTS must not steer a server.
    environment = {"PATH": os.defpath, "HOME": str(folder), "LC_ALL": "C", **variables}
    options: dict[str, Any] = {"cwd": folder, "env": environment}
    if user := _unprivileged():
        options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return options


def _unprivileged() -> pwd.struct_passwd | None:
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("nobody")
    except KeyError as error:
        raise StackError("there is no user `nobody`; run this as an ordinary user") from error
