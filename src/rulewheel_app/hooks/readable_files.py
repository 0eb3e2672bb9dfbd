"""The files that the hook may read: those of the repository that are neither ignored nor secret."""

from __future__ import annotations

import os
from functools import cached_property

from rulewheel.limits import MAX_CHECKED_FILE_BYTES, largest_file
from rulewheel.record import Record
from rulewheel_app.local.private_files import read_bytes
from rulewheel_app.repo.checkout import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SECRET_NAMES = frozenset(
    """
    .git-credentials .htpasswd .my.cnf .netrc .npmrc .pgpass .pypirc _netrc kubeconfig
    """.split()
)
_SECRET_STARTS = (".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".dev.vars")
_SECRET_ENDINGS = tuple(
    ".env .pem .key .p12 .pfx .p8 .jks .keystore .kdbx .ppk .gpg .tfvars .tfstate".split()
)
# These name a secret only in a file of data: `secrets.py` is code.
_SECRET_WORDS = ("secret", "credential", "service-account", "service_account", "serviceaccount")
_DATA_ENDINGS = ("", ".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".txt", ".xml")
_CLOSED_FOLDERS = frozenset(".git .ssh .aws .gnupg .kube .secrets".split())


class SourceFile(Record):
    """`file` is the real path, and `path` is relative to the checkout."""

    file: str
    path: str
    checkout: Checkout

    @classmethod
    def of(cls, file: str, own: Checkout) -> SourceFile | None:
        """None unless it is in a worktree of the same repository."""
        checkout = Checkout(os.path.dirname(file)) if own.shared else own
        path = checkout.relative(file)
        if checkout.shared != own.shared or not path:
            return None
        return cls(file, path, checkout)

    @cached_property
    def may_be_read(self) -> bool:
        return not (is_secret(self.path) or self.is_ignored)

    def text(self, most_bytes: int = MAX_CHECKED_FILE_BYTES) -> str | None:
        """Empty if there is no such file yet. None for one that is too large, or is not text."""
        if not os.path.exists(self.file):
            return ""
        most_bytes = largest_file(self.path, most_bytes)
        if not os.path.isfile(self.file) or os.path.getsize(self.file) > most_bytes:
            return None
        data = read_bytes(self.file)
        text = data.decode("utf-8", "replace")
        if "\0" in text or "\ufffd" in text:
            from rulewheel_app.repo.text_files import plain_text

            return plain_text(data)
        return text.removeprefix("\ufeff").replace("\r\n", "\n")

    @property
    def is_too_large(self) -> bool:
        return os.path.getsize(self.file) > largest_file(self.path)

    def remembered(self, most_bytes: int) -> str | None:
        """The text that a person's edit is told by. None if it is larger than that."""
        text = self.text(most_bytes)
        return code if text is not None and len(code := self.code_in(text)) <= most_bytes else None

    def code_in(self, text: str) -> str:
        """Of a notebook only the code: running it changes the rest, which is no correction."""
        if not self.is_notebook:
            return text
        from rulewheel.syntax.embedded_code import python_of

        return python_of(self.path, text)

    @property
    def is_notebook(self) -> bool:
        return self.path.lower().endswith(".ipynb")

    @cached_property
    def is_ignored(self) -> bool:
        """Git knows every place that a pattern can be in, so it is asked first."""
        top = self.checkout.top
        if self.checkout.shared:
            if (code := self._gits_answer()) in (0, 1):
                return code == 0
        elif not os.path.exists(os.path.join(top, ".gitignore")):
            return False
        return _is_ignored_without_git(top, self.path)

    def ask_git_early(self) -> None:
        """For `may_be_read`, so that git works while the hook does."""
        if self.checkout.shared and not is_secret(self.path):
            _ = self._gits_answer

    @cached_property
    def _gits_answer(self) -> Callable[[], int | None]:
        from rulewheel_app.hooks.spawn import started

        git = ["git", "-C", self.checkout.top, "-c", "core.fsmonitor=false"]
        return started([*git, "check-ignore", "--quiet", "--", f"./{self.path}"])


def _is_ignored_without_git(top: str, path: str) -> bool:
    from pathlib import Path

    from rulewheel_app.repo.ignore_rules import IgnoreFile, is_ignored

    entry, names = Path(top), path.split("/")
    files: list[IgnoreFile] = []
    for depth, name in enumerate(names, 1):
        files.append(IgnoreFile(entry))
        entry /= name
        if is_ignored(entry, depth < len(names), files):
            return True
    return False


def is_secret(path: str) -> bool:
    *folders, name = path.lower().split("/")
    if name in _SECRET_NAMES or name.startswith(_SECRET_STARTS) or name.endswith(_SECRET_ENDINGS):
        return True
    is_data = os.path.splitext(name)[1] in _DATA_ENDINGS
    is_named = "secrets" in folders or any(word in name for word in _SECRET_WORDS)
    return (is_data and is_named) or not _CLOSED_FOLDERS.isdisjoint(folders)
