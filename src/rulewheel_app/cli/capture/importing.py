"""`rulewheel import`."""

import typer

from rulewheel_app.cli.capture.import_git import import_git
from rulewheel_app.cli.capture.import_github import import_github
from rulewheel_app.cli.capture.import_instructions import import_instructions
from rulewheel_app.cli.capture.import_terraphim import import_terraphim
from rulewheel_app.cli.capture.import_transcripts import transcripts
from rulewheel_app.cli.operate.journal import import_journal

app = typer.Typer(
    help="Bring in instruction files, git history, past chats, or a journal.", no_args_is_help=True
)
app.command("instructions")(import_instructions)
app.command("git")(import_git)
app.command("journal")(import_journal)
app.command("transcripts")(transcripts)
app.command("github")(import_github)
app.command("terraphim")(import_terraphim)
