"""The timed jobs that judge what has been counted."""

from rulewheel.errors import OutageError, cause_of
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.graduation import graduate_if_due
from rulewheel_streams.jobs.meta_schedule import step_if_due


def run_due_jobs(context: Context, project: str) -> None:
    for name, job in (("graduation job", graduate_if_due), ("meta-loop", step_if_due)):
        try:
            job(context, project)
        except OutageError:
            raise
        except Exception as error:  # noqa: BLE001 - all other work goes on, and it falls due again
            context.notify(f"The {name} of {project} did not run: {cause_of(error)}")
