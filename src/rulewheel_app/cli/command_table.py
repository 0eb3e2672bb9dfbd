"""Every command, by the section of `rulewheel --help` that lists it. Each is loaded when used."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import cache, partial
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperGroup
from typer.models import CommandInfo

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
    """Building a command takes a millisecond or two, so each is built when it is named."""

    def __init__(self, builders: Mapping[str, Callable[[], Any]]) -> None:
        self._builders = {name: cache(build) for name, build in builders.items()}

    def __getitem__(self, name: str) -> Any:
        return self._builders[name]()

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)


def _loaded(name: str, place: str) -> Any:
    own = resolve_name(f"{__package__}.{place}")
    if not isinstance(own, typer.Typer):
        return _built(CommandInfo(name, callback=own))
    bare, holder = copy(own), typer.Typer(rich_markup_mode=None)
    bare.registered_commands, bare.registered_groups = [], []
    holder.add_typer(bare, name=name)
    group: Any = typer.main.get_group(holder).commands[name]
    group.commands = _Commands({word: partial(_built, info) for word, info in _members(own)})
    return group


def _members(app: typer.Typer) -> Iterator[tuple[str, CommandInfo]]:
    """With those of the apps that were added to it, which are no groups of their own."""
    for info in app.registered_commands:
        assert info.callback
        yield info.name or typer.main.get_command_name(info.callback.__name__), info
    for added in app.registered_groups:
        assert added.typer_instance
        assert not added.name
        yield from _members(added.typer_instance)


def _built(info: CommandInfo) -> Any:
    holder = typer.Typer(rich_markup_mode=None)
    holder.registered_commands = [info]
    (command,) = typer.main.get_group(holder).commands.values()
    # Or a group's help cuts the sentence off at the end of the line.
    command.short_help = command.get_short_help_str(_LONGEST_SUMMARY)
    return command


class Sectioned(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands(
            {name: partial(_loaded, name, at) for name, at in _PLACES.items()}
        )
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
