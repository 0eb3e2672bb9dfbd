"""When the timed jobs run. Every embedded command that writes asks it, so it loads little."""

from datetime import datetime, timedelta

from rulewheel.errors import OutageError, cause_of
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.expire_prompts import expire_if_due
from rulewheel_streams.jobs.graduation import graduate_if_due

_LAST = "last step"


def run_due_jobs(context: Context, project: str) -> None:
    jobs = {
        "graduation job": graduate_if_due,
        "expiry of unread prompts": expire_if_due,
        "meta-loop": step_if_due,
    }
    for name, job in jobs.items():
        try:
            job(context, project)
        except OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - all other work goes on, and it falls due again
            context.notify(f"The {name} of {project} did not run: {cause_of(error)}")


def step_if_due(context: Context, project: str) -> None:
    """Run a step, if the schedule asks for one. A clock that was set back asks for one too."""
    if not context.meta_loop.enabled or until_the_next_step(context, project) > timedelta(0):
        return
    from rulewheel_streams.jobs.meta_step import run_scheduled_step

    # First, so that a slow rule holds up one command, not all that start meanwhile.
    postpone(context, project)
    try:
        run_scheduled_step(context, project)
    except OutageError:
        _schedule(context, project).put({_LAST: ""})
        raise


def until_the_next_step(context: Context, project: str) -> timedelta:
    if not (last := _schedule(context, project).all().get(_LAST)):
        return timedelta(0)
    since = abs(context.clock() - datetime.fromisoformat(last))
    return timedelta(minutes=context.meta_loop.every_minutes) - since


def postpone(context: Context, project: str) -> None:
    """The next scheduled step is a whole interval from now."""
    _schedule(context, project).put({_LAST: context.clock().isoformat()})


def _schedule(context: Context, project: str) -> Bookmarks:
    """Not a job's step in the journal, which an idle project would then fill."""
    return Bookmarks(context.store.database, project, "meta-loop")
