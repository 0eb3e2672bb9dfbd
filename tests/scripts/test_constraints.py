import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]


def pins() -> list[str]:
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    return [line.partition(" ;")[0] for line in lines if not line.startswith("#")]


def test_the_constraints_are_plain_pins_that_suit_any_index() -> None:
    assert [pin for pin in pins() if not re.fullmatch(r"[\w.-]+==[\w.!]+", pin)] == []


def test_every_declared_dependency_is_pinned() -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    lists = [
        settings["project"]["dependencies"],
        *settings["project"]["optional-dependencies"].values(),
        *settings["dependency-groups"].values(),
    ]
    declared = {canonicalize_name(Requirement(line).name) for lines in lists for line in lines}
    pinned = {pin.partition("==")[0] for pin in pins()}
    assert declared - pinned - {"rulewheel"} == set(), "run scripts/pin"
