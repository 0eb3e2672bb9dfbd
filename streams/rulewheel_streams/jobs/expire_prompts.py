"""The daily job that forgets the prompts that were kept only for a reader, if none came."""

from datetime import datetime, timedelta

from rulewheel.events.envelope import Event
from rulewheel.events.forget import forgetting_spare
from rulewheel.ids import content_id
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_streams.context import Context

DAYS_KEPT = 30
_LAST = "last run"


def expire_if_due(context: Context, project: str) -> None:
    """The days count from the capture, or an import of old chats would be gone by morning."""
    now, schedule = context.clock(), Bookmarks(context.store.database, project, "unread prompts")
    with context.store.reading(project) as state:
        old = state.corrections.unread(recorded_before=now - timedelta(days=DAYS_KEPT))
    last = schedule.all().get(_LAST) if old else None
    if not old or (last and not context.is_due(datetime.fromisoformat(last))):
        return
    # Imported late: every command that writes asks whether this job is due.
    from rulewheel_streams.processors.forget import process_any_commands
    from rulewheel_streams.reading.reading_log import erase_runs

    schedule.put({_LAST: now.isoformat()})
    with context.store.reading(project) as state:
        expired = [id_ for id_ in old if state.correction(id_).tentative]
    for command in forgetting_spare(expired):
        event = Event(content_id("expired", command.correction_ids), project, now, command)
        process_any_commands(context, project, [event])
        erase_runs(context.store.database, project)
