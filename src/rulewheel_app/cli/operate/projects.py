"""`rulewheel projects`."""

from typing import TYPE_CHECKING

import typer

from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import counted, print_list

if TYPE_CHECKING:
    from rulewheel_app.services.reports.projects import ProjectSummary

app = typer.Typer(help="See which projects there are.", no_args_is_help=True)


@app.command("list")
def list_projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List every project that an event has named, and point out likely misspellings."""
    from rulewheel_app.services.reports.projects import all_projects

    found = all_projects(session_of(context).workspace.deployment)
    header = "PROJECT, CORRECTIONS, PENDING, RULES, DEAD LETTERS, NOTE"
    print_list(found, as_json, header, _row, "There is no project yet.")


def _row(project: "ProjectSummary") -> tuple[object, ...]:
    name = project.name if project.name == project.name.strip() else f'"{project.name}"'
    notes = [f"Meant to be {project.resembles}?"] if project.resembles else []
    if project.unknown_rules:
        notes.append(f"Verdicts wait for {counted(project.unknown_rules, 'unknown rule')}.")
    counts = project.corrections, project.pending_proposals, project.rules, project.dead_letters
    return name, *counts, " ".join(notes)
