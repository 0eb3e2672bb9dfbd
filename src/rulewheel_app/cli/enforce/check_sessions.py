"""Whose rules a `check` runs: a gate must work with broken state, and on another project's file."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from rulewheel.errors import RulewheelError
from rulewheel_app.checking.targets import Target, Targets
from rulewheel_app.cli.session import Session
from rulewheel_app.config.identity import actor_of, project_of
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.repo.checkout import BUNDLE_FILE, git_top
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import say


@contextmanager
def usable_workspace(session: Session) -> Iterator[tuple[Workspace, bool]]:
    """And whether it keeps records. Without usable state, a check runs as in a fresh clone."""
    settings, folder = session.settings, Path.cwd()
    try:
        if not settings.database_url:
            with session.bare_workspace.reading() as state:
                state.rules.by_id()
    except (RulewheelError, OSError) as error:
        if not ((top := carrier_of(folder)) and (top / BUNDLE_FILE).exists()):
            raise
        say(f"The committed rules are checked, and nothing was recorded: {error}")
    else:
        yield session.workspace, True
        return
    with closing(Deployment.in_memory(settings, say)) as spare:
        names = project_of(settings, folder), actor_of(settings, folder)
        yield Workspace(spare, *names, folder, has_personal_rules=True), False


def by_project(chosen: Targets, workspace: Workspace) -> tuple[Targets, dict[Path, Targets]]:
    """The files of this project, and by its top those of each other that carries rules."""
    here = carrier_of(Path.cwd())
    own = (here and project_in(here)) or workspace.project
    tops: dict[Path, Path | None] = {}
    files: defaultdict[Path | None, list[Target]] = defaultdict(list)
    for target in chosen.files:
        if (folder := target.file.parent) not in tops:
            carrier = None if workspace.deployment.settings.project else carrier_of(folder)
            is_other = carrier and project_in(carrier) not in (None, own)
            tops[folder] = Path(git_top(folder) or carrier or folder) if is_other else None
        files[tops[folder]].append(target)
    others = {top: Targets(tuple(its), (), top) for top, its in files.items() if top}
    return replace(chosen, files=tuple(files[None])), others
