"""The tools that make the agent a reader. Their docstrings are what the model reads."""

from dataclasses import dataclass
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field

from rulewheel.errors import BadInputError
from rulewheel_app.mcp.answers import Lessons
from rulewheel_app.mcp.calls import Calls
from rulewheel_app.services.reading.take_answers import (
    Reading,
    pending_digests,
    require_own_journal,
)
from rulewheel_app.services.review.briefs import briefs_of
from rulewheel_app.services.review.previews import previews_of
from rulewheel_app.services.spool.foreground import take_spool

_MOST_PREVIEWS = 5


@dataclass(frozen=True)
class ReadingTools:
    calls: Calls

    def get_reading_tasks(
        self, context: Context, limit: Annotated[int, Field(ge=1, le=5)] = 1
    ) -> dict[str, Any]:
        """Get what people said that waits to be read for rules, the newest corrections first.

        Call it only when the user asks. Follow its `instructions`, then call answer_reading_task.
        """
        with self.calls.answering(context, reviewing=True) as call:
            workspace = call.workspace
            require_own_journal(workspace)
            if self.calls.transport.is_local and workspace.folder:
                take_spool(workspace, workspace.folder)
            workspace.settle_all()  # a correction may have been reported a moment ago
            with Reading(workspace) as reading:
                return reading.tasks(limit, newest_first=True).as_sent()

    def answer_reading_task(
        self,
        context: Context,
        task_id: str,
        answer: Annotated[dict[str, Any], Field(description="In the tasks' `schema`.")],
    ) -> Lessons:
        """Answer one task, and get the proposals that come of it. Show them to the user.

        If it is refused, mend what the reason names and call again. Only a person can approve.
        """
        with self.calls.answering(context, writing=True, reviewing=True) as call:
            workspace = call.workspace
            require_own_journal(workspace)
            before = pending_digests(workspace)
            with Reading(workspace) as reading:
                if reading.was_answered(task_id):
                    raise BadInputError("that task has an answer already")
                reading.answer(reading.task(task_id), answer, call.agent)
            ids = [id_ for id_, now in pending_digests(workspace).items() if before.get(id_) != now]
            # Never noted as shown: the person must see them for themselves before approving.
            with workspace.reading() as state:
                some = list(filter(None, map(state.proposals.get, ids[:_MOST_PREVIEWS])))
                previews = tuple(previews_of(workspace, briefs_of(state, some)))
            return Lessons(proposals=previews, total=len(ids), tasks_left=len(reading.waiting()))
