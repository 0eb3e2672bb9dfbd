"""The summary, as JSON shows it. Add fields, and rename none."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from rulewheel.domain.values import Value


class NamedRule(Value):
    id: str
    short_id: str
    statement: str = Field(description="The public one, cut if it is long.")


class Line(Value):
    text: str = Field(description="Rulewheel's own words. It holds no text of a user's.")
    rules: tuple[NamedRule, ...] = Field((), description="Those that it is about.")
    command: str | None = None
    page: str | None = Field(None, description="The console's path for the same.")


class Section(Value):
    name: Literal["caught", "stopped", "costs", "next", "limits"]
    title: str
    lines: tuple[Line, ...]


class Summary(Value):
    project: str
    at: datetime
    since: datetime | None
    headline: str
    sections: tuple[Section, ...]
