"""The commands in `rulewheel --help`, by what a person has come to do."""

from typing import Any

from typer import BadParameter
from typer.core import TyperGroup

SECTIONS = {
    "Start": "demo init doctor trust uninstall",
    "Capture": "correct import ingest corrections detect forget",
    "Review": "review proposals rules packs personal serve graph",
    "Enforce": "check sync learn replace mcp",
    "Measure": "report recurrence findings audit meta record",
    "Operate": "drain sweep export digest rebuild reconcile replay dead-letters "
    "events projects worker topics tokens schemas",
}
_LONGEST_SUMMARY = 120


class Sectioned(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BadParameter as error:  # Typer passes on Pydantic's prefix
            error.message = error.message.removeprefix("Value error, ")
            raise

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    (name.ljust(width), self.commands[name].get_short_help_str(_LONGEST_SUMMARY))
                    for name in names.split()
                )
