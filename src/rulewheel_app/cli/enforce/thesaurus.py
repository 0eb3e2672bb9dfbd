"""`rulewheel learn compile` and `replace`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel_app.agents import hooked_agents
from rulewheel_app.cli.capture.import_terraphim import terraphim_files
from rulewheel_app.cli.session import AsJson, Session, session_of
from rulewheel_app.terminal import print_json, say

if TYPE_CHECKING:
    from rulewheel.thesaurus.compile import CompileNote

_LONGEST_SHOWN = 80


def compile_(
    context: typer.Context,
    output: Annotated[Path, typer.Option(dir_okay=False, help="The thesaurus to write.")],
    merge_with: Annotated[Path | None, typer.Option(help="A curated thesaurus to add to.")] = None,
    folders: Annotated[
        list[Path] | None,
        typer.Option("--from", metavar="DIR", help="Also read its correction-*.md files."),
    ] = None,
    approved_only: Annotated[
        bool, typer.Option("--approved-only", help="Leave out what is not yet a rule.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write the tool preferences as a thesaurus, and say what was left out and why."""
    from rulewheel.thesaurus.compile import CompileNote, compile_thesaurus
    from rulewheel_app.local.thesaurus_files import latest_file, read_thesaurus, write_thesaurus
    from rulewheel_app.services.sync.thesaurus_sources import candidates_of
    from rulewheel_app.sources.rows import BadRow, Row
    from rulewheel_app.sources.terraphim import read_corrections

    session = session_of(context)
    curated = read_thesaurus(merge_with) if merge_with else None
    read = [row for folder in folders or () for row in read_corrections(terraphim_files(folder))]
    rows, workspace = [row for row in read if isinstance(row, Row)], session.workspace
    result = compile_thesaurus(candidates_of(workspace, Path.cwd(), rows, approved_only), curated)
    for file in (output, latest_file(session.settings.home, workspace.project)):
        write_thesaurus(result.thesaurus, file)

    session.mention_backlog()
    unread = [
        CompileNote(row.origin, "", "", row.reason) for row in read if isinstance(row, BadRow)
    ]
    notes = {"left_out": unread + result.left_out, "chains": result.chains}
    merged, total = len(curated.entries) if curated else 0, len(result.thesaurus.entries)
    if as_json:
        counts = {"compiled": result.compiled, "curated": merged, "total": total}
        print_json(counts | {name: list(map(asdict, items)) for name, items in notes.items()})
        return
    for name, label in (("left_out", "Left out"), ("chains", "Chain")):
        for note in notes[name]:
            say(f"{label}: {_described(note)}")
    merging = f", merged with {merged} curated entries" if curated else ""
    print(f"Compiled {result.compiled} correction(s){merging} -> {total} total entries.")


def replace(
    context: typer.Context,
    thesaurus: Annotated[
        Path | None, typer.Option(help="In place of the one that was compiled last.")
    ] = None,
) -> None:
    """Rewrite the shell command on stdin. All that does not match stays byte for byte."""
    from rulewheel.actions.rewrite_command import rewrite
    from rulewheel_app.local.thesaurus_files import read_thesaurus
    from rulewheel_app.repo.text_files import as_script

    file = thesaurus or _latest(session_of(context))
    pairs = read_thesaurus(file).pairs() if file else []
    script = as_script(sys.stdin.buffer.read())
    result = rewrite(script.text, pairs)
    barred = result.text != script.text and _is_barred(script.text, result.text)
    sys.stdout.buffer.write(script.encoded(script.text if barred else result.text))
    if barred:
        say("Left as it is: an agent's settings restrict it, or deny what it would become.")
    for old, new in (pairs[index] for index in result.unsure):
        say(f"Left `{old}` as it is: `{new}` may do something else with these arguments.")
    if not result.parsed:
        say("Left as it is: it does not parse as a shell command.")
    for old, new in (pairs[index] for index in result.withheld):
        say(f"Left `{old}` as it is: `{new}` cannot safely stand in its place.")


def _is_barred(command: str, rewritten: str) -> bool:
    """`replace` may serve as any agent's hook, so each one's settings count."""
    from rulewheel_app.agents.permissions import Permissions
    from rulewheel_app.repo.checkout import Checkout

    folders = [str(Path.cwd()), Checkout(Path.cwd()).top]
    return any(
        own.denies(command, rewritten)
        or own.denies(rewritten, command)
        or (own.asks(command) and not own.asks(rewritten))
        for own in (Permissions(agent, folders) for agent in hooked_agents())
    )


def _latest(session: Session) -> Path | None:
    from rulewheel_app.config.identity import project_of
    from rulewheel_app.local.thesaurus_files import latest_file

    project = project_of(session.settings, Path.cwd())
    if (file := latest_file(session.settings.home, project)).exists():
        return file
    say(f"Project {project} has no thesaurus yet: run `rulewheel learn compile --output FILE`.")
    return None


def _described(note: "CompileNote") -> str:
    old, new = (
        text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."
        for text in (note.original, note.corrected)
    )
    subject = f"`{old}` -> `{new}` ({note.origin})" if old else note.origin
    return f"{subject}: {note.reason}."
