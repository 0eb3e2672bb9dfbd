"""The `rulewheel` command."""

import gc
import io
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.cli.command_table import Sectioned
from rulewheel_app.cli.session import Session, turn_personal
from rulewheel_app.terminal import say

_ON_PERSONAL_RULES = "rules proposals review findings report audit forget export digest".split()

app = typer.Typer(
    cls=Sectioned,
    help="Turn the corrections people make to coding agents into tested rules.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rulewheel {version('rulewheel')}")
        raise typer.Exit


@app.callback()
def start(
    context: typer.Context,
    project: Annotated[str | None, typer.Option(help="The project to work on.")] = None,
    home: Annotated[Path | None, typer.Option(help="Where the state is kept.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Act as at this time, in ISO 8601.")
    ] = None,
    personal: Annotated[
        bool, typer.Option("--personal", help="Work on your own rules, and not on a project's.")
    ] = False,
    _: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    flags = {"project": project, "home": home, "at": at}
    context.obj = session = Session(flags, context.invoked_subcommand)
    context.call_on_close(session.close)
    if personal and (project or context.invoked_subcommand not in _ON_PERSONAL_RULES):
        commands = ", ".join(_ON_PERSONAL_RULES)
        raise WrongCallError(f"--personal takes no --project, and goes before one of {commands}")
    if personal:
        turn_personal(context)


@cache
def _command() -> Callable[..., object]:
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """The exit code: 1 for a refusal or a blocking finding, 2 for a wrong call."""
    try:
        _command()(arguments, prog_name="rulewheel")
    except SystemExit as ended:
        return int(ended.code or 0)
    except RulewheelError as error:
        say(f"Error: {error}")
        return 2 if isinstance(error, WrongCallError) else 1
    except OSError as error:
        say(f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
        return 1
    return 0


def main() -> None:
    gc.set_threshold(300_000)  # imports make many objects, and few are garbage
    gc.callbacks.append(lambda *_: gc.set_threshold(50_000))  # from the first collection on
    # Pydantic would search every installed package for one, and show it each private value.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a rule may hold any script's letters
            stream.reconfigure(errors="backslashreplace")
    code = run(sys.argv[1:])
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # as in `rulewheel export | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # or the interpreter walks them all again on its way out
    sys.exit(code)
