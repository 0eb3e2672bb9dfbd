"""Where rules are written."""

import re
from pathlib import PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from rulewheel.checks.managed_block import PROSE_SUFFIXES
from rulewheel.domain.values import FilePath, Name
from rulewheel_app.agents import all_agents

EVERY_AGENT = "agents"  # in `instructions`, it stands for AGENTS.md
if TYPE_CHECKING:
    Instructed = str
else:
    Instructed = Literal[(EVERY_AGENT, *(agent.name for agent in all_agents() if agent.signs))]
PREVIEW_CHARS = 120
VARIABLE = re.compile(r"\$\{([^}]*)\}")
VARIABLES = ("date", "slug", "score", "signals_csv", "prompt_preview", "destination_name")


def _listed(value: object) -> object:
    if not isinstance(value, str):
        return value
    return [word for part in value.split(",") if (word := part.strip())]


def _prose_in_the_project(path: str) -> str:
    plain = PurePosixPath(path.replace("\\", "/"))
    if PureWindowsPath(path).anchor or ".." in plain.parts or path.startswith("~"):
        raise ValueError("must lie within the project, and be given from its top")
    # The settings come with the repository, and must not be able to write a script.
    if plain.suffix.lower() not in PROSE_SUFFIXES:
        raise ValueError(f"must end in one of {', '.join(PROSE_SUFFIXES)}")
    return str(plain)


def _with_known_variables(template: str) -> str:
    for name in VARIABLE.findall(template):
        if name not in VARIABLES:
            raise ValueError(f"there is no ${{{name}}}, only {', '.join(VARIABLES)}")
    if "${" in VARIABLE.sub("", template):
        raise ValueError("has a ${ that is never closed")
    return template


class CustomDestination(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: Name
    path: Annotated[FilePath, AfterValidator(_prose_in_the_project)]
    keywords: Annotated[tuple[Name, ...], BeforeValidator(_listed)] = Field(
        min_length=1, validation_alias=AliasChoices("keywords", "triggerKeywords")
    )
    template: Annotated[str, AfterValidator(_with_known_variables)] = ""


class DestinationSettings(BaseModel):
    """Part of `Settings`. `docs/reference/settings.md` explains each."""

    instructions: Annotated[tuple[Instructed, ...] | None, BeforeValidator(_listed)] = None
    instruction_budget: int = Field(6000, ge=1000, le=30_000)
    destinations: tuple[CustomDestination, ...] = ()
    auto_sync: bool = True
