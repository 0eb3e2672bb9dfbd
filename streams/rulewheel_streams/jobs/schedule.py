"""When a daily job is due."""

from datetime import UTC, datetime, timedelta

from rulewheel_projections.sql.state.steps import JobRun
from rulewheel_streams.context import Context


def is_due(context: Context, last: JobRun) -> bool:
    """A run on a clock that was far ahead must not put the job off until then."""
    now, day = context.clock().astimezone(UTC), timedelta(days=1)
    today = datetime.combine(now.date(), context.sweep_at, UTC)
    return last.at < (today if today <= now else today - day) or last.at > now + day
