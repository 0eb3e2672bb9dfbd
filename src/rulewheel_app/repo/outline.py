"""Enough of a repository for a reader to write a check that fits it: its layout and its scripts."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulewheel.text.redaction import redact
from rulewheel_app.repo.git import git_paths
from rulewheel_app.repo.text_files import plain_text, read_start

_MOST_ENTRIES, _MOST_SCRIPTS = 120, 50
_LONGEST_FILE, _LONGEST_SCRIPT = 256 * 1024, 100
_TARGET = re.compile(r"(?m)^([A-Za-z][\w.-]*)(?: [\w*+ ]*)?:(?!=)")
_MISE = ("mise.toml", ".mise.toml")
_RUNNERS = {"Makefile": "make", "makefile": "make", "justfile": "just", "Justfile": "just"}


def outline_of(top: Path) -> dict[str, Any]:
    """Of what git tracks, so nothing that is ignored or private to this checkout."""
    paths = [p for p in git_paths(top, "ls-files") if p.isprintable() and p[:10] != ".rulewheel"]
    scripts = [redact(line)[:_LONGEST_SCRIPT] for line in _scripts(top, set(paths))]
    return {"files": _layout(paths), "scripts": scripts[:_MOST_SCRIPTS]}


def _layout(paths: Sequence[str]) -> list[str]:
    """Every file, or else those at the top and the folders as deep as there is room for."""
    if len(paths) <= _MOST_ENTRIES:
        return list(paths)
    entries = [path for path in paths if "/" not in path][: _MOST_ENTRIES // 2]
    for depth in (3, 2, 1):
        folders: dict[str, Counter[str]] = {}
        for path in (path for path in paths if "/" in path):
            folder = "/".join(path.split("/")[:-1][:depth])
            folders.setdefault(folder, Counter())[Path(path).suffix] += 1
        if len(entries) + len(folders) <= _MOST_ENTRIES:
            break
    for folder, kinds in folders.items():
        entries.append(f"{folder}/ ({kinds.total()} files, most *{kinds.most_common(1)[0][0]})")
    return entries[:_MOST_ENTRIES]


def _scripts(top: Path, paths: set[str]) -> Iterator[str]:
    for name in sorted(paths & {"package.json", *_MISE, *_RUNNERS}):
        with suppress(OSError, ValueError, AttributeError, TypeError):
            if (top / name).is_symlink():
                continue
            text = plain_text(read_start(top / name, _LONGEST_FILE)) or ""
            if name in _RUNNERS:
                yield from (f"{_RUNNERS[name]} {target}" for target in _TARGET.findall(text))
            elif name in _MISE:
                yield from (f"mise run {task}" for task in tomllib.loads(text).get("tasks", {}))
            else:
                scripts = json.loads(text).get("scripts", {}).items()
                yield from (f"{name} {script}: {command}" for script, command in scripts)
