"""`rulewheel forget`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import NotFoundError, RulewheelError, WrongCallError
from rulewheel_app.cli.enforce.sync import sync_after_change
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, counted, inert, print_model, say

if TYPE_CHECKING:
    from rulewheel_app.services.admin.forget import Loss
    from rulewheel_app.services.workspace import Workspace

_MOST_LISTED = 20


def forget(
    context: typer.Context,
    ids: Annotated[list[str] | None, typer.Argument(help="The corrections' ids.")] = None,
    containing: Annotated[
        str | None, typer.Option(metavar="TEXT", help="This text, wherever it is stored.")
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="The whole project, with its rules and findings.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
    wait: Annotated[
        bool, typer.Option("--wait", help="Return only once Kafka too has lost it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Remove corrections, or the whole project, from every store. It cannot be undone."""
    from rulewheel_app.services.admin import forget
    from rulewheel_app.services.personal.forget import PersonalLoss, drop_indexes
    from rulewheel_app.services.sync.follow_files import follow_files

    if everything == (bool(ids) or containing is not None):
        raise WrongCallError("give corrections' ids or --containing TEXT, or else --all")
    session = session_of(context)
    workspace, held_here = session.workspace, containing
    forget.catch_up(workspace)
    if everything:
        loss = forget.loss_of_project(workspace)
    else:
        if workspace.folder:  # or a later version in the files would bring the words back
            follow_files(workspace, workspace.folder)
        try:
            loss = forget.loss_of(workspace, ids or (), containing)
        except NotFoundError:
            if not (containing and PersonalLoss(workspace, (), containing).texts):
                raise
            loss, held_here = forget.loss_of(workspace, ids or ()), None
    personal = PersonalLoss(workspace, loss.correction_ids, containing)
    _describe(workspace, loss)
    for id_, statement in personal.erased.items():
        say(f"Personal rule {id_[:SHORT_ID]} is erased and retired: {statement}")
    if personal.texts and not personal.erased:
        say("The text also leaves the records of your personal rules.")
    if not dry_run:
        if not yes:
            _confirm()
        personal.carry_out()
        loss = forget.forget(workspace, loss, held_here)
        if session is not session.here:
            drop_indexes(str(workspace.deployment.settings.home.parent))
    if as_json:
        print_model(loss)
    elif not dry_run:
        what = f"project {loss.project}" if everything else counted(loss.corrections, "correction")
        others = ", and the text in every other record" * bool(loss.other_records)
        print(inert(f"Forgot {what}{others}."))
    if not dry_run:
        _say_what_remains(workspace, loss)
        if not everything:
            sync_after_change(session.workspace)
        if wait and loss.complete_by:
            forget.await_kafka(workspace)
            say("Kafka's topics now hold none of it.")


def _describe(workspace: "Workspace", loss: "Loss") -> None:
    from rulewheel.publication.public_rule import public
    from rulewheel_app.services.capture.read_corrections import correction_named, label_of
    from rulewheel_app.services.rules.read_rules import rule_named

    corrections = counted(loss.corrections, "correction")
    if loss.whole_project:
        rules = counted(len(loss.erased_rule_ids), "rule")
        say(f"Project {loss.project} loses {corrections}, {rules}, and all proposals and findings.")
        return
    say(f"Project {loss.project} loses {corrections}:")
    for id_ in loss.correction_ids[:_MOST_LISTED]:
        if summary := correction_named(workspace, id_):
            say(f"  {id_}  {summary.occurred_at.date()}  {label_of(workspace, summary)}")
        else:
            say(f"  {id_}  was forgotten before, and is only checked for leftovers")
    if loss.corrections > _MOST_LISTED:
        say(f"  and {loss.corrections - _MOST_LISTED:,} more")
    fates = dict.fromkeys(loss.kept_rule_ids, "keeps its words, and loses this evidence")
    fates |= dict.fromkeys(loss.erased_rule_ids, "quotes it, so it is erased and retired")
    for id_, fate in fates.items():
        statement = public(rule_named(workspace, id_).content).statement
        say(f"Rule {id_[:SHORT_ID]} {fate}: {statement}")
    if loss.other_records:
        say(f"The text also leaves {counted(loss.other_records, 'other record')}.")
    for id_ in loss.withdrawn_proposal_ids:
        say(f"Proposal {id_[:SHORT_ID]} is withdrawn, and drafted anew if enough evidence is left.")


def _confirm() -> None:
    print("This cannot be undone. Forget? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise RulewheelError("nothing was forgotten. Answer y, or give --yes.")


def _say_what_remains(workspace: "Workspace", loss: "Loss") -> None:
    from rulewheel_app.services.personal.home import has_journal, home_beside

    settings = workspace.deployment.settings
    if loss.complete_by:
        say(
            f"A worker will have taken it out of Kafka's topics by {loss.complete_by:%H:%M} UTC, "
            "and usually does within a minute."
        )
    if settings.server_url:
        say("The team's server keeps what the hooks sent it. Forget that there.")
    if loss.whole_project and workspace.has_personal_rules and has_journal(home_beside(workspace)):
        say("Your personal rules and their findings stay: see `rulewheel --personal forget`.")
    if loss.whole_project and loss.erased_rule_ids and workspace.folder:
        say("Rules that a repository has committed stay in its files, and in force there.")
