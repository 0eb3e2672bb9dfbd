"""The public chats that docs/benchmarks.md lists, as files: each conversation once."""

import re
from collections import defaultdict
from pathlib import Path

from benchmarks.histories import cloned
from rulewheel_app.repo.git import BlobReader, git_paths

COMMITS = {
    "entireio/cli": "394f81fab87f",
    "ClusterCockpit/cc-backend": "aba3a344129b",
    "specstoryai/getspecstory": "210d6095c58e",
    "melagiri/code-insights": "8b4d841370d1",
    "armelhbobdad/bmad-module-skill-forge": "ca55adef5c3b",
    "PackmindHub/context-evaluator": "63679d4764ce",
    "IngoS11/EmailBuddy": "7c6a638cbca0",
    "ChrisGVE/MunsellSpace": "3863ef289dd6",
}
_IS_CHAT = re.compile(r"(/full\.jsonl|\.specstory/history/[^/]*\.md)$")


def chats_of(name: str, folder: Path) -> list[Path]:
    """They are cloned into the folder, and written out there, once."""
    own = folder / "chats" / name.replace("/", "+")
    if not own.exists():
        _write_out(cloned(name, folder), COMMITS[name], partial := Path(f"{own}.part"))
        partial.rename(own)
    return sorted(own.iterdir())


def _write_out(clone: Path, commit: str, folder: Path) -> None:
    """A conversation is saved at each of its commits. The longest copy is kept."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = [row.split(maxsplit=3) for row in git_paths(clone, "ls-tree", "-r", commit)]
    chats = {blob: path for _, _, blob, path in rows if _IS_CHAT.search(path)}
    longest: dict[str, int] = defaultdict(int)
    with BlobReader(clone, 2**30) as blobs:
        for blob, path in chats.items():
            if isinstance(data := blobs.read(blob), bytes):
                session = path.endswith("l") and re.search(rb'"sessionId": ?"([\w-]+)"', data)
                name = (session[1].decode() if session else blob) + Path(path).suffix
                if len(data) > longest[name]:
                    longest[name] = (folder / name).write_bytes(data)
