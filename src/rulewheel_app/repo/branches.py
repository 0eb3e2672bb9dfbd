"""A repository's branches, and where its work tree stands among them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rulewheel_app.repo.checkout import Checkout
from rulewheel_app.repo.git import GitRefusedError, git_line

_UNFINISHED = (
    *("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG"),
    *("rebase-merge", "rebase-apply", "index.lock"),
)


def is_in_mid_operation(checkout: Checkout) -> bool:
    return bool(checkout.git) and any(Path(checkout.git, name).exists() for name in _UNFINISHED)


@dataclass(frozen=True)
class Branches:
    """`current` is None between branches. `repo` is the name that all its clones share."""

    repo: str = ""
    current: str | None = ""
    main: str = ""
    names: frozenset[str] = frozenset()

    @classmethod
    def of(cls, checkout: Checkout) -> Self:
        if not checkout.git:
            return cls()

        def ask(*args: str) -> str:
            with suppress(GitRefusedError):
                return git_line(Path(checkout.top), *args)
            return ""

        current = ask("branch", "--show-current")
        names = frozenset(ask("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split())
        remote = ask("symbolic-ref", "refs/remotes/origin/HEAD").split("/", 3)[-1]
        origin = ask("config", "remote.origin.url").rstrip("/").removesuffix("/.git")
        return cls(
            repo=Path(origin).name.removesuffix(".git") or checkout.repo or "",
            current=current if current and not is_in_mid_operation(checkout) else None,
            main=remote or next((name for name in ("main", "master") if name in names), ""),
            names=names,
        )
