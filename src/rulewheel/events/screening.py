"""What is refused when it arrives, though it may be read where it is already stored."""

from datetime import UTC, datetime, timedelta

from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event, Payload

# A local time that was written as UTC may be 14 hours ahead.
_MOST_AHEAD = timedelta(days=1)


def screen(event: Event[Payload], now: datetime) -> None:
    require_plain_name(event.project)
    require_plausible_time(event.time, now)


def require_plain_name(project: str) -> None:
    if project != project.strip():
        raise BadInputError(f'the project name "{project}" starts or ends with a space')


def require_plausible_time(time: datetime, now: datetime) -> None:
    """`now` may be a simulated time, in the past or to come."""
    if time > max(now, datetime.now(UTC)) + _MOST_AHEAD:
        raise BadInputError(
            f"it is dated {time:%Y-%m-%d}, which is in the future: the sender's clock is wrong"
        )
