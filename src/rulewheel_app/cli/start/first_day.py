"""What `init` goes on to: read what is there already, and review the best of it."""

from pathlib import Path

import typer

from rulewheel.errors import RulewheelError
from rulewheel_app.cli.capture.import_summary import report_letter
from rulewheel_app.cli.capture.read_tasks import have_tasks_read
from rulewheel_app.cli.progress import progress
from rulewheel_app.cli.review.keyboard_review import go_through
from rulewheel_app.cli.session import Session
from rulewheel_app.terminal import counted, in_terminal, say


def offer_first_day(session: Session, top: Path, asked: bool) -> None:
    from rulewheel_app.services.reading.take_answers import Reading
    from rulewheel_app.services.review.ranking import AT_A_TIME
    from rulewheel_app.services.review.read_proposals import count_proposals

    if not _imported(session, top, asked) or session.in_a_team:
        return
    workspace = session.workspace
    if in_terminal() and Reading(workspace).waiting():
        try:
            have_tasks_read(session, then_reviews=True)
        except RulewheelError as error:  # the rest of the first day needs no reader
            say(f"Not all was read: {error}.")
    waiting, pending = len(Reading(workspace).waiting()), count_proposals(workspace)
    if pending and in_terminal():
        go_through(workspace, AT_A_TIME)
    elif pending:
        say(f"{counted(pending, 'proposal')} pending: `rulewheel review`.")
    elif not waiting:
        say('None of it teaches a rule. Say one with `rulewheel correct "..."`.')
    if waiting:
        say(f"{counted(waiting, 'task')} left for a reader: `rulewheel learn`.")


def _imported(session: Session, top: Path, asked: bool) -> bool:
    from rulewheel_app.services.capture.import_chats import import_transcripts
    from rulewheel_app.services.capture.import_instructions import import_directives
    from rulewheel_app.sources.instructions.find_files import InstructionFiles
    from rulewheel_app.sources.transcripts.find_chats import own_transcripts

    found, paths = InstructionFiles(top), own_transcripts(top)
    files = [file for file in found.read(found.names(), ()) if file.passages]
    counts = {"instruction file": len(files), "past chat": len(paths)}
    if not (what := " and ".join(counted(n, noun) for noun, n in counts.items() if n)):
        if asked:
            say("Found no instruction file, and no chat that began in this project.")
        return False
    kept = " Of a chat, only what may be a correction is kept, redacted." * bool(paths)
    question = f"Look for rules in {what}?{kept}"
    if not (asked or (in_terminal() and typer.confirm(question, default=True, err=True))):
        say(f"`rulewheel init --backfill` looks for rules in this project's {what}.")
        return False
    workspace, added = session.workspace, []
    with progress() as report:
        if files:
            tally = import_directives(workspace, top, (), report_letter).tally
            added.append(counted(tally.added, "new directive"))
        if paths:
            said = import_transcripts(workspace, top, paths, lambda *n: report("Chats", *n))
            added.append(counted(said.added, "new remark"))
        workspace.settle(report)
    say(f"Found {' and '.join(added)} in {what}.")
    return True
