"""Every command, by the section of `rulewheel --help` that lists it. Each is loaded when used."""

from collections.abc import Iterator, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperGroup

# Where in this package the function of a command is, or the app of a group.
_SECTIONS = {
    "Start": {
        "demo": "start.demo:demo",
        "init": "start.init:init",
        "doctor": "start.doctor:doctor",
        "trust": "start.trust:trust",
        "uninstall": "start.init:uninstall",
    },
    "Capture": {
        "correct": "capture.detect:correct",
        "import": "capture.importing:app",
        "ingest": "capture.ingest:ingest",
        "corrections": "capture.ingest:corrections",
        "detect": "capture.detect:detect",
        "forget": "capture.forget:forget",
    },
    "Review": {
        "review": "review.keyboard_review:review",
        "proposals": "review.proposals:app",
        "rules": "review.rules:app",
        "packs": "review.packs:app",
        "personal": "review.personal_rules:app",
        "serve": "operate.serve:serve",
        "graph": "review.graph:app",
    },
    "Enforce": {
        "check": "enforce.check:check",
        "sync": "enforce.sync:sync",
        "learn": "capture.learn:app",
        "replace": "enforce.thesaurus:replace",
        "mcp": "enforce.mcp:mcp",
    },
    "Measure": {
        "report": "measure.report:report",
        "recurrence": "measure.report:recurrence",
        "findings": "measure.findings:app",
        "audit": "measure.report:audit",
        "meta": "measure.meta:app",
        "record": "measure.record:app",
    },
    "Operate": {
        "drain": "operate.journal:drain",
        "sweep": "operate.journal:sweep",
        "export": "operate.journal:export",
        "digest": "operate.journal:digest",
        "rebuild": "operate.repair:rebuild",
        "reconcile": "operate.repair:reconcile",
        "replay": "operate.replay:replay",
        "dead-letters": "operate.dead_letters:app",
        "events": "operate.events:app",
        "projects": "operate.projects:app",
        "worker": "operate.cluster:worker",
        "topics": "operate.cluster:topics",
        "tokens": "operate.tokens:app",
        "schemas": "operate.schemas:schemas",
    },
}
_PLACES = {name: place for section in _SECTIONS.values() for name, place in section.items()}
_LONGEST_SUMMARY = 120


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return _loaded(name, _PLACES[name])

    def __iter__(self) -> Iterator[str]:
        return iter(_PLACES)

    def __len__(self) -> int:
        return len(_PLACES)


@cache
def _loaded(name: str, place: str) -> Any:
    own, holder = resolve_name(f"{__package__}.{place}"), typer.Typer(rich_markup_mode=None)
    if isinstance(own, typer.Typer):
        holder.add_typer(own, name=name)
    else:
        holder.command(name)(own)
    return typer.main.get_group(holder).commands[name]


class Sectioned(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.BadParameter as error:  # Typer passes on Pydantic's prefix
            error.message = error.message.removeprefix("Value error, ")
            raise

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    (name.ljust(width), self.commands[name].get_short_help_str(_LONGEST_SUMMARY))
                    for name in names
                )
