"""The home of a checkout's project.

A file names the project, so the name is copied with a template, and a stranger can write it. A
repository that is unrelated to those that had the name first gets a home of its own, inside the
usual one. Like a clone on another machine, it has its committed rules and shares nothing.
"""

import json
import os
from contextlib import suppress

from rulewheel_app.local.private_files import (
    Json,
    checksum,
    files_in,
    read_bytes,
    read_json,
    stamp_of,
    write_json,
)
from rulewheel_app.repo.checkout import PROJECT_FILE, Checkout, ids_in

_APART = "apart"


def home_for(home: str, checkout: Checkout, named: str | None = None) -> str:
    """`named` is the project in rulewheel.yaml, if that was read.

    Git is asked only the first time, and again when the repository's configuration changes.
    """
    try:
        named = named or read_json(_name_note(home, checkout)).get("project")
        if not (project := named or id_carried_by(checkout.carrier)):
            return home
        known = _read(file := _record(home, project, checkout))
        if not known or known["stamp"] != _stamp(checkout, known["commits"]):
            from rulewheel_app.repo.related_repositories import family_of, traits_of

            others = [_read(f) for f in files_in(os.path.dirname(file)) if f != file]
            traits = traits_of(checkout)
            family = family_of(checkout, project, traits, known, list(filter(None, others)))
            known = traits | {"family": family, "stamp": _stamp(checkout, traits["commits"])}
            with suppress(OSError):
                write_json(file, known)
    except OSError:  # whoever uses the home reports that
        return home
    return os.path.join(home, _APART, known["family"]) if known["family"] else home


def note_name(home: str, checkout: Checkout, named: str | None) -> None:
    """For the hook, which has no time to read rulewheel.yaml."""
    with suppress(OSError):
        if read_json(file := _name_note(home, checkout)).get("project") != named:
            write_json(file, {"project": named})


def is_apart(home: str | os.PathLike[str]) -> bool:
    return os.path.basename(os.path.dirname(home)) == _APART


def usual_home(home: str) -> str:
    return os.path.dirname(os.path.dirname(home)) if is_apart(home) else home


def personal_home(home: str) -> str:
    """The same for every repository. No setting of a project leads there."""
    return os.path.join(usual_home(home), "personal")


def explain_apart(project: str) -> str:
    return (
        f"This repository has the id {project}, but no history or remote in common with the one "
        "that had it first, so it keeps its own corrections and rules. "
        "To share them, run `rulewheel --project ID init` with that id."
    )


def join_project(home: str, checkout: Checkout, project: str) -> None:
    """The person has asked for this repository to share the project."""
    from rulewheel_app.repo.related_repositories import traits_of

    traits = traits_of(checkout)
    joined = {"family": "", "stamp": _stamp(checkout, traits["commits"])}
    write_json(_record(home, project, checkout), traits | joined)


def id_carried_by(top: str) -> str | None:
    file = os.path.join(top, PROJECT_FILE)
    data = read_bytes(file) if os.path.isfile(file) else b""
    return next(iter(ids_in(data.decode(json.detect_encoding(data), "replace"))), None)


def _read(file: str) -> Json:
    """Empty if it is missing or damaged."""
    known = read_json(file)
    return known if known.keys() >= {"family", "stamp", "place", "commits", "remotes"} else {}


def _name_note(home: str, checkout: Checkout) -> str:
    return os.path.join(home, "repositories", "named", f"{checksum(checkout.top)}.json")


def _record(home: str, project: str, checkout: Checkout) -> str:
    place = checkout.identity.removesuffix(f"{os.sep}.git")  # the same before `git init` and after
    return os.path.join(home, "repositories", checksum(project), f"{checksum(place)}.json")


def _stamp(checkout: Checkout, commits: list[str]) -> list[list[int]]:
    names = ["config"] if commits else ["config", "refs/heads", "logs/HEAD"]
    return [stamp_of(os.path.join(checkout.shared, name)) for name in names if checkout.shared]
