"""`rulewheel sync`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.cli.session import AsJson, session_of
from rulewheel_app.terminal import SHORT_ID, counted, inert, print_model, say

if TYPE_CHECKING:
    from rulewheel_app.services.sync.sync_files import Synced
    from rulewheel_app.services.workspace import Workspace

_OWN_FOLDER = ".rulewheel/"


def sync(
    context: typer.Context,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and exit 1 if a file is out of date.")
    ] = False,
    merge: Annotated[
        bool, typer.Option("--merge", help="Settle the bundle's merge conflict, losing no rule.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make the rule bundle and the instruction files match the rules."""
    from rulewheel_app.cli.enforce.check_sessions import usable_workspace
    from rulewheel_app.services.sync import sync_files

    if check and merge:
        raise WrongCallError("give --check or --merge, not both")
    session = session_of(context)
    if not check:
        session.follow_directives()
    workspace = context.with_resource(usable_workspace(session))[0] if check else session.workspace
    result = sync_files.sync(workspace, Path.cwd(), check, merge)
    if as_json:
        print_model(result)
    else:
        verbs = ("Out of date:", "Left over:") if check else ("Wrote", "Removed")
        for verb, paths in zip(verbs, (result.written, result.removed), strict=True):
            for path in paths:
                print(verb, inert(path))
    _mention_behind(result)
    for difference in result.overwritten:
        say(f"{'Would overwrite' if check else 'Overwrote'} a change by hand. {difference}")
    mention_unread(Path.cwd())
    if check and result.changed:
        say("Run `rulewheel sync`, and commit what it changes.")
        raise typer.Exit(1)
    say(f"The files match project {result.project}: {counted(result.rules, 'rule')}.")


def sync_after_change(workspace: "Workspace") -> None:
    """For a command that has just changed a rule, once it has printed its result."""
    from rulewheel_app.services.spool.foreground import take_spool
    from rulewheel_app.services.sync.sync_files import not_written, sync_if_home

    try:
        if workspace.server and workspace.folder:  # which fetches its rules, for the hooks too
            take_spool(workspace, workspace.folder, asked=True)
        result = sync_if_home(workspace)
    except (RulewheelError, OSError) as error:
        raise RulewheelError(f"the {not_written(error)}") from error
    if result:
        _mention_behind(result)
    if result and result.changed:
        mention_changed(result.changed)
        mention_unread(workspace.folder or Path.cwd())
        _mention_giving_way(workspace, result.written)


def mention_changed(paths: Sequence[str]) -> None:
    """Rulewheel's own files are many for each rule, and would bury those that people read."""
    own = [path for path in paths if path.startswith(_OWN_FOLDER)]
    if len(own) > 2:
        others = (path for path in paths if not path.startswith(_OWN_FOLDER))
        paths = [*others, f"{counted(len(own), 'file')} in {_OWN_FOLDER}"]
    say(f"Changed, for you to commit: {', '.join(paths)}")


def _mention_giving_way(workspace: "Workspace", written: Sequence[str]) -> None:
    """The command has just said that a rule holds, which a rival may undo."""
    from rulewheel_app.services.rules.rulebook import Rulebook

    changed = {Path(path).stem for path in written}
    with suppress(RulewheelError):  # the change stands, whatever else is damaged
        for rule in Rulebook(workspace, workspace.folder).all.values():
            if rule.conflict and changed & {rule.id, *(id_ for id_, _ in rule.gives_way_to)}:
                state = "" if rule.in_force else " It is not in force."
                # A person's rule, or a pack's, still holds in other projects.
                cure = " Edit or retire one of the two." * (rule.level == "project")
                say(f"{rule.conflict}{state}{cure}")


def mention_unread(folder: Path) -> None:
    from rulewheel_app.destinations.visibility import unread_instructions
    from rulewheel_app.repo.committed_project import top_of

    for fault, cure in unread_instructions(top_of(folder) or folder.resolve()):
        say(f"{fault}. {cure}")


def _mention_behind(result: "Synced") -> None:
    if result.behind:
        ids = ", ".join(id_[:SHORT_ID] for id_ in result.behind)
        say(f"The bundle has a later revision than this journal, and it stands, of: {ids}")
