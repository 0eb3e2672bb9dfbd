"""All that a program can be written against, as a set of lines."""

import inspect
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import typer.main

import rulewheel
import rulewheel.meta
from rulewheel.events.wire import PAYLOADS
from rulewheel_app.cli.main import app
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.server.app import create_app
from rulewheel_app.services.workspace import Workspace


def commands(group=None, path: str = "") -> dict:
    """By their words."""
    found = {}
    for name, command in (group or typer.main.get_command(app)).commands.items():
        words = f"{path} {name}".strip()
        found |= commands(command, words) if hasattr(command, "commands") else {words: command}
    return found


def surface(scratch: Path) -> set[str]:
    with closing(Deployment(Settings(home=scratch), print)) as deployment:
        routes = create_app(Workspace(deployment, "default", "local"), False).openapi()["paths"]
    return {
        *(f"command {words}" for words in commands()),
        *(
            f"command {words} {flag}"
            for words, command in commands().items()
            for parameter in command.params
            for flag in (*parameter.opts, *parameter.secondary_opts)
            if flag.startswith("-")
        ),
        *(f"route {method.upper()} {path}" for path, its in routes.items() for method in its),
        *(f"setting {name}" for name in Settings.model_fields),
        *(f"event {name}" for name in PAYLOADS),
        *(
            f"event {name} {field}"
            for name, kind in PAYLOADS.items()
            for field in kind.model_fields
        ),
        *_names(rulewheel, dir(rulewheel)),
        *_names(rulewheel.meta, dir(rulewheel.meta)),
    }


def _names(module, names) -> Iterator[str]:
    for name in names:
        yield f"name {module.__name__}.{name}"
        value = getattr(module, name)
        for method, function in vars(value).items() if inspect.isclass(value) else ():
            if inspect.isfunction(function) and not method.startswith("_"):
                for parameter in inspect.signature(function).parameters:
                    yield f"name {module.__name__}.{name}.{method} {parameter}"
