import json
import os
from pathlib import Path
from typing import Any

EVERY_AGENT = [f"--agent={name}" for name in ("claude", "codex", "cursor", "gemini", "copilot")]


def contents(folder: Path) -> dict[str, object]:
    """Every file's bytes and mode, every link and every folder."""

    def of(path: Path) -> object:
        if path.is_symlink():
            return path.readlink()
        return None if path.is_dir() else (path.read_bytes(), path.stat().st_mode)

    paths = (p for p in folder.rglob("*") if ".git" not in p.relative_to(folder).parts)
    return {os.path.relpath(path, folder): of(path) for path in paths}


def read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())
