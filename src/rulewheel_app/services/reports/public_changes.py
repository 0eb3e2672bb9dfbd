"""A project's public changes, a page at a time."""

import json
from typing import Any

from pydantic import Field

from rulewheel.domain.values import Value
from rulewheel_app.services.workspace import Workspace


class ChangePage(Value):
    items: list[dict[str, Any]] = Field(description="CloudEvents, as on the changes topic.")
    next: int = Field(description="Send it as `after` to get what follows.")
    more: bool = Field(description="Whether another page is there already.")


def changes_after(workspace: Workspace, after: int, limit: int) -> ChangePage:
    """A page never ends within a step, so it may hold a few more than `limit`."""
    with workspace.reading() as state:
        end = state.feed.end_of_page(after, limit) or max(after, state.steps.last())
        items = [json.loads(body) for body in state.feed.between(after + 1, end)]
        return ChangePage(items=items, next=end, more=bool(state.feed.end_of_page(end, 1)))
