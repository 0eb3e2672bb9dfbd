"""Whose rules a `check` runs: a gate must work with broken state, and on another project's file."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewheel.errors import RulewheelError
from rulewheel_app.checking.targets import Target, Targets
from rulewheel_app.cli.session import Session
from rulewheel_app.repo.checkout import BUNDLE_FILE, git_top
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.terminal import say


@contextmanager
def with_usable_state(session: Session) -> Iterator[Session]:
    """Where this machine's state cannot be used, the check runs as in a fresh clone."""
    settings = session.settings
    try:
        if not settings.database_url:
            with session.bare_workspace.reading() as state:
                state.rules.by_id()
    except (RulewheelError, OSError) as error:
        if not ((top := carrier_of(Path.cwd())) and (top / BUNDLE_FILE).exists()):
            raise
        say(f"Only the committed rules are checked, and nothing was recorded: {error}")
    else:
        yield session
        return
    with TemporaryDirectory() as home:
        spare = Session(session.flags | {"home": Path(home)}, "check")
        with closing(spare.bare_workspace.deployment):
            yield spare


def by_project(chosen: Targets, session: Session) -> tuple[Targets, dict[Path, Targets]]:
    """The files of this project, and by its top those of each other that carries rules."""
    here = carrier_of(Path.cwd())
    own = (here and project_in(here)) or session.workspace.project
    tops: dict[Path, Path | None] = {}
    files: defaultdict[Path | None, list[Target]] = defaultdict(list)
    for target in chosen.files:
        if (folder := target.file.parent) not in tops:
            carrier = None if session.settings.project else carrier_of(folder)
            is_other = carrier and project_in(carrier) not in (None, own)
            tops[folder] = Path(git_top(folder) or carrier or folder) if is_other else None
        files[tops[folder]].append(target)
    others = {top: Targets(tuple(its), (), top) for top, its in files.items() if top}
    return replace(chosen, files=tuple(files[None])), others
