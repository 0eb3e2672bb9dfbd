"""`rulewheel import terraphim`."""

from pathlib import Path
from typing import Annotated

import typer

from rulewheel_app.cli.capture.import_summary import Wait, finish, report_letter
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, say


def import_terraphim(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It holds correction-*.md files.")],
    wait: Wait = True,
    as_json: AsJson = False,
) -> None:
    """Take in Terraphim's correction files. Those taken before are not counted again."""
    from rulewheel_app.services.capture.capture_rows import Capture
    from rulewheel_app.sources.terraphim import read_corrections

    session, files = session_of(context), terraphim_files(folder)
    capture = Capture(session.workspace, "rulewheel/terraphim", report_letter, strict_ids=False)
    for row in read_corrections(files):
        capture.add(row)
    capture.flush()
    if files:
        say(f"Read {counted(len(files), 'correction file')}.")
    finish(session, capture.tally, wait, as_json)


def terraphim_files(folder: Path) -> list[Path]:
    from rulewheel_app.sources.terraphim import correction_files

    if not (files := correction_files(folder)):
        say(f"{folder} holds no correction-*.md file.")
    return files
