"""Where a repository keeps its project's id and its bundle."""

from pathlib import Path

from rulewheel.errors import BadInputError
from rulewheel.text.decode import decode
from rulewheel_app.repo.checkout import (
    PROJECT_FILE,
    Checkout,
    carries_rules,
    git_top,
    ids_in,
    nearest_with,
)

_LONGEST_ID = 256


def top_of(folder: Path) -> Path | None:
    """The top of the work tree. Without git, as in an archive, the folder that holds the id."""
    top = git_top(folder) or nearest_with(folder, PROJECT_FILE)
    return Path(top) if top else None


def carrier_of(folder: Path) -> Path | None:
    """The top whose rules count here, if there is one."""
    checkout = Checkout(folder)
    top = Path(checkout.carrier) if checkout.shared else top_of(folder)
    return top if top and carries_rules(top) else None


def committed_project(folder: Path) -> str | None:
    top = carrier_of(folder)
    return project_in(top) if top else None


def project_in(top: Path) -> str | None:
    file = top / PROJECT_FILE
    if not file.is_file():
        return None
    if not file.resolve().is_relative_to(top):
        raise BadInputError(f"{file} leads out of the project")
    ids = ids_in(decode(file.read_bytes()))
    if len(ids) != 1 or len(ids[0]) > _LONGEST_ID or not ids[0].isprintable():
        raise BadInputError(f"{file} must hold the project's id, on one line")
    return ids[0]
