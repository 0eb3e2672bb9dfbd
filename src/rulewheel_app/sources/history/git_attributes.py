"""What a repository says about its own files and commits, at the mined revision."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from rulewheel.checks.scope import compile_scope
from rulewheel.checks.scope_match import covers
from rulewheel.errors import BadInputError
from rulewheel.text.decode import decode
from rulewheel_app.repo.git import BlobReader, git_paths

if TYPE_CHECKING:
    from rulewheel.checks.scope_match import Glob

_LINGUIST = re.compile(r"([-!]?)linguist-(generated|vendored)(?:=(\w+))?")
_ATTRIBUTE_LINE = re.compile(r'\s*(?:"([^"]+)"|([^\s#!]\S*))\s+(.*)')


@dataclass(frozen=True)
class _Attribute:
    folder: str
    pattern: "list[Glob]"
    name: str
    value: bool | None


@dataclass(frozen=True)
class Declared:
    """Read from the tree, since a bare repository has no files for git to consult."""

    ignored_revisions: frozenset[str]
    attributes: tuple[_Attribute, ...]

    @classmethod
    def at(cls, repo: Path, tip: str, blobs: BlobReader) -> Self:
        texts = {}
        for entry in git_paths(repo, "ls-tree", "-r", tip):
            details, _, path = entry.partition("\t")
            if path == ".git-blame-ignore-revs" or path.rpartition("/")[2] == ".gitattributes":
                data = blobs.read(details.split()[2])
                texts[path] = decode(data) if isinstance(data, bytes) else ""
        revisions = texts.pop(".git-blame-ignore-revs", "").lower()
        attributes = [
            attribute
            for path in sorted(texts, key=len)  # a deeper file overrides its parents'
            for line in texts[path].splitlines()
            for attribute in _attributes(path.removesuffix(".gitattributes"), line)
        ]
        shas = re.findall(r"^[ \t]*([0-9a-f]{40,64})\b", revisions, re.MULTILINE)
        return cls(frozenset(shas), tuple(attributes))

    def linguist(self, name: str, path: str) -> bool | None:
        """The value of `linguist-generated` or `linguist-vendored`, if the path has one."""
        for attribute in reversed(self.attributes):
            if (
                attribute.name == name
                and path.startswith(attribute.folder)
                and covers(attribute.pattern, path.removeprefix(attribute.folder))
            ):
                return attribute.value
        return None


def _attributes(folder: str, line: str) -> list[_Attribute]:
    found = _ATTRIBUTE_LINE.match(line)
    if found is None or "linguist-" not in found[3]:
        return []
    try:
        pattern = compile_scope((found[1] or found[2],))
    except BadInputError:  # git passes over a malformed pattern too
        return []
    return [
        _Attribute(folder, pattern, name, None if sign == "!" else not sign and value != "false")
        for sign, name, value in _LINGUIST.findall(found[3])
    ]
