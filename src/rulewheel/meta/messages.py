"""What a step and a rule's own process say to each other: one line of JSON at a time."""

from datetime import datetime
from pathlib import Path
from typing import Any

from rulewheel.domain.values import Value
from rulewheel.meta.context import Observed, Spend, TaskOutcome, ToolFailure
from rulewheel.meta.verdicts import RuleVerdict

KINDS: dict[str, type[Observed]] = {kind.TYPE: kind for kind in (TaskOutcome, ToolFailure, Spend)}


class Plugin(Value):
    """A user's rule. `folder` is searched for its module, after all that is installed."""

    name: str
    target: str
    params: dict[str, Any]
    folder: Path | None = None


class Load(Value):
    """The first line down. The process ends itself after `seconds`, should the step have died."""

    plugin: Plugin
    seconds: float


class Evaluate(Value):
    """The second line down. Each later one answers a question."""

    project: str
    now: datetime
    seconds: float


class Window(Value):
    type: str
    after: datetime
    until: datetime


class Reply(Value):
    """A line up: a question, a verdict or an error. With none of these, the rule has loaded."""

    window: Window | None = None
    standings: bool = False
    verdict: RuleVerdict | None = None
    error: str | None = None
