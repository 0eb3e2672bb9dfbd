"""The meta-loop's schedule. Every embedded command that writes asks it, so it loads little."""

from datetime import datetime, timedelta

from rulewheel.errors import OutageError
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_streams.context import Context

_LAST = "last step"


def step_if_due(context: Context, project: str) -> None:
    """Run a step, if the schedule asks for one. A clock that was set back asks for one too."""
    if not context.meta_loop.enabled:
        return
    last = _schedule(context, project).all().get(_LAST)
    interval = timedelta(minutes=context.meta_loop.every_minutes)
    if last and abs(context.clock() - datetime.fromisoformat(last)) < interval:
        return
    from rulewheel_streams.jobs.meta_step import run_scheduled_step

    # First, so that a slow rule holds up one command, not all that start meanwhile.
    postpone(context, project)
    try:
        run_scheduled_step(context, project)
    except OutageError:
        _schedule(context, project).put({_LAST: ""})
        raise


def postpone(context: Context, project: str) -> None:
    """The next scheduled step is a whole interval from now."""
    _schedule(context, project).put({_LAST: context.clock().isoformat()})


def _schedule(context: Context, project: str) -> Bookmarks:
    """Not a job's step in the journal, which an idle project would then fill."""
    return Bookmarks(context.store.database, project, "meta-loop")
