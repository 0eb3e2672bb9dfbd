"""Whether two repositories on this machine have a history or a remote in common."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rulewheel.errors import RulewheelError
from rulewheel.ids import content_id
from rulewheel_app.repo.checkout import Checkout, carries_rules
from rulewheel_app.repo.git import resolve_commit, run_git

Traits = dict[str, Any]
_COMMITS_BACK = 1000
_ACCESS = re.compile(r"^(?:[\w+.-]+://)?(?:[^/]*@)?([^/:]*)(?::\d+(?=/))?[:/]*")


def id_from_place(checkout: Checkout) -> str:
    """The project of a repository that names none."""
    return f"{checkout.repo}-{content_id(checkout.shared)[:8]}" if checkout.shared else "default"


def traits_of(checkout: Checkout) -> Traits:
    """What it is recognised by, even once it has moved. A remote's address may hold a password."""
    git = checkout.shared
    line = _words(git, "rev-list", "--first-parent", f"--max-count={_COMMITS_BACK}", "--all")
    urls = _words(git, "config", "--local", "--get-regexp", r"^remote\..*\.url$")[1::2]
    return {
        "place": checkout.identity,
        "commits": sorted({*line[:1], *line[-1:]}),
        "remotes": sorted({_remote(url) for url in urls}),
    }


def family_of(
    checkout: Checkout, project: str, traits: Traits, before: Traits, others: Sequence[Traits]
) -> str:
    """Empty for the repositories that had the project first. `before` is this one, as last seen."""
    if id_from_place(checkout) == project or _is_named_here(checkout):
        return ""
    is_same = before and (_is_blank(before) or _are_related(traits, before | {"place": ""}))
    kept = [before] if is_same else []
    others = [_current(other) for other in others]
    related = [other for other in others if _are_related(traits, other)]
    if families := [each["family"] for each in (*kept, *related)]:
        return str(min(families))
    first = [o for o in others if not o["family"] and (Path(o["place"]).exists() or o["commits"])]
    if not first or all(map(_is_blank, [traits, *first])):  # then there is nothing to tell them by
        return ""
    return content_id(project, traits)


def is_written_here(file: Path) -> bool:
    """No clone brings a file that git does not track. An archive may, but it has no history."""
    try:
        has_history = resolve_commit(file.parent, "HEAD") is not None
        tracked = run_git(file.parent, "ls-files", "-z").lower().split(b"\0")
        return has_history and file.name.encode() not in tracked
    except RulewheelError:
        return False


def _is_named_here(checkout: Checkout) -> bool:
    """By the person, in a file of their own. One that lies beside an id may be a copy's."""
    file = Path(checkout.top, "rulewheel.yaml")
    return file.is_file() and not carries_rules(checkout.top) and is_written_here(file)


def _current(other: Traits) -> Traits:
    if not Path(other["place"]).exists():
        return other
    now = traits_of(Checkout(other["place"].removesuffix(f"{os.sep}.git")))
    return other | {name: sorted({*other[name], *now[name]}) for name in ("commits", "remotes")}


def _is_blank(traits: Traits) -> bool:
    return not (traits["commits"] or traits["remotes"])


def _are_related(one: Traits, other: Traits) -> bool:
    return any(
        not {*a["remotes"]}.isdisjoint([*b["remotes"], _remote(b["place"])])
        or not {*a["commits"]}.isdisjoint(b["commits"])
        or "commit" in _words(a["place"], "cat-file", "--batch-check", lines=b["commits"])
        for a, b in ((one, other), (other, one))
    )


def _remote(url: str) -> str:
    """The same over HTTPS and SSH."""
    plain = _ACCESS.sub(r"\1/", url.lower()).rstrip("/.")
    return content_id(plain.removesuffix(".git").rstrip("/"))


def _words(git: str, *command: str, lines: Sequence[str] = ()) -> list[str]:
    if not (git and Path(git, "HEAD").is_file()):
        return []
    try:
        stdin = "".join(f"{line}\n" for line in lines).encode()
        return os.fsdecode(run_git(Path(git), *command, stdin=stdin)).split()
    except RulewheelError:
        return []
