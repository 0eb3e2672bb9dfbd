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
from rulewheel_app.cli.capture import detect, forget, ingest, learn
from rulewheel_app.cli.capture.import_git import import_git
from rulewheel_app.cli.capture.import_github import import_github
from rulewheel_app.cli.capture.import_instructions import import_instructions
from rulewheel_app.cli.capture.import_terraphim import import_terraphim
from rulewheel_app.cli.capture.import_transcripts import transcripts
from rulewheel_app.cli.enforce import check, mcp, sync, thesaurus
from rulewheel_app.cli.help_sections import Sectioned
from rulewheel_app.cli.measure import findings, meta, record, report
from rulewheel_app.cli.operate import (
    cluster,
    dead_letters,
    events,
    journal,
    projects,
    repair,
    replay,
    schemas,
    serve,
    tokens,
)
from rulewheel_app.cli.review import (
    graph,
    keyboard_review,
    packs,
    personal_rules,
    proposals,
    rules,
    try_rule,
)
from rulewheel_app.cli.session import Session, turn_personal
from rulewheel_app.cli.start import demo, doctor, init, trust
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
importing = typer.Typer(
    help="Bring in instruction files, git history, past chats, or a journal.", no_args_is_help=True
)
importing.command("instructions")(import_instructions)
importing.command("git")(import_git)
importing.command("journal")(journal.import_journal)
importing.command("transcripts")(transcripts)
importing.command("github")(import_github)
importing.command("terraphim")(import_terraphim)

for command in (
    *(demo.demo, init.init, doctor.doctor, trust.trust, init.uninstall),
    *(detect.correct, ingest.ingest, detect.detect, forget.forget),
    *(keyboard_review.review, serve.serve),
    *(check.check, sync.sync, thesaurus.replace, mcp.mcp),
    *(report.report, report.recurrence, report.audit),
    *(journal.drain, journal.sweep, journal.export, journal.digest),
    *(repair.rebuild, repair.reconcile, replay.replay, cluster.worker, schemas.schemas),
):
    app.command()(command)
app.add_typer(importing, name="import")
app.add_typer(ingest.corrections, name="corrections")
app.add_typer(proposals.app, name="proposals")
rules.app.command("test")(try_rule.try_rule)
app.add_typer(rules.app, name="rules")
app.add_typer(packs.app, name="packs")
app.add_typer(personal_rules.app, name="personal")
app.add_typer(graph.app, name="graph")
app.add_typer(learn.app, name="learn")
app.add_typer(findings.app, name="findings")
app.add_typer(meta.app, name="meta")
app.add_typer(record.app, name="record")
app.add_typer(dead_letters.app, name="dead-letters")
app.add_typer(events.app, name="events")
app.add_typer(projects.app, name="projects")
app.add_typer(cluster.topics, name="topics")
app.add_typer(tokens.app, name="tokens")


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
    """Building it takes longer than most commands, and the demo runs many."""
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
    gc.set_threshold(50_000)  # imports make many objects, and few are garbage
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
