"""A folder's ignore patterns.

Not pathspec: it also matches everything below a folder that a pattern matches, so `!build/`
would bring back the files in it that another pattern hides.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rulewheel.checks.glob_regex import without_backtracking

_TOKEN = re.compile(r"(?<![^/])\*\*/|\*+|\\.|\[[!^]?\]?[^\]/]*\]|.")
_WILDCARDS = {"**/": "(?:[^/]+/)*", "?": "[^/]"}


class IgnoreFile:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.patterns: list[tuple[re.Pattern[str], bool]] = []
        for name in (".git/info/exclude", ".gitignore"):
            # Git too goes on without a file that it cannot read, or a malformed pattern.
            with suppress(OSError):
                for line in (folder / name).read_text("utf-8-sig", "surrogateescape").split("\n"):
                    with suppress(re.error):
                        self._add(re.sub(r"(?<!\\) +$", "", line))

    def hides(self, path: Path, is_folder: bool) -> bool | None:
        """None if no pattern matches the entry itself. Its folders are not considered."""
        entry = "/".join(path.parts[len(self.folder.parts) :]) + ("/" if is_folder else "")
        return next((hides for glob, hides in reversed(self.patterns) if glob.match(entry)), None)

    def _add(self, line: str) -> None:
        glob = line.removeprefix("!").removesuffix("/")
        if not glob or line.startswith("#"):
            return
        anchored = glob.removeprefix("/") if "/" in glob else f"**/{glob}"
        body = without_backtracking("".join(map(_translated, _TOKEN.finditer(anchored))))
        ending = r"(?<!/)/\Z" if line.endswith("/") else r"(?<!/)/?\Z"
        self.patterns.append((re.compile(body + ending), not line.startswith("!")))


def is_ignored(path: Path, is_folder: bool, files: Sequence[IgnoreFile]) -> bool:
    """`files` come outermost first, and the innermost that has an answer decides."""
    answers = (file.hides(path, is_folder) for file in reversed(files))
    return next((answer for answer in answers if answer is not None), False)


def _translated(token: re.Match[str]) -> str:
    text, glob = token[0], token.string
    if text in _WILDCARDS:
        return _WILDCARDS[text]
    if text.startswith("*"):
        return ".+" if f"/{glob}".endswith("/**") and token.end() == len(glob) else "[^/]*"
    if text.startswith("[") and len(text) > 2:
        negated = text[1] in "!^"
        members = re.sub(r"([\[&~|])", r"\\\1", text[1 + negated : -1])
        return f"[^{members}/]" if negated else f"[{members}]"
    return re.escape(text[-1])
