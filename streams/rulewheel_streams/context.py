"""What the processors are given. They keep no state of their own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import Any

from rulewheel.domain.clusters import Thresholds
from rulewheel.domain.edits import Edit
from rulewheel.domain.model_ports import Embedder, RemoteReader
from rulewheel.domain.rules import RuleContent
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.learning.synthesis.repository_hits import TryOut
from rulewheel.measures.standing import Bar
from rulewheel.meta.settings import MetaLoopSettings
from rulewheel_projections.sql.store import Store

# Told the stage, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Context:
    """`notify` tells a person or a log that work goes on in a lesser way. `sweep_at` is in UTC."""

    store: Store
    set_aside: Callable[[Sequence[DeadLetter]], None]
    clock: Callable[[], datetime]
    notify: Callable[[str], None]
    thresholds: Thresholds
    sweep_at: time
    bar: Bar
    meta_loop: MetaLoopSettings
    graph_refresh: float = 60  # seconds
    embedder: Embedder | None = None
    reader: RemoteReader | None = None
    gist: Callable[[Edit], str] = lambda edit: edit.gist  # what the embedder is given
    try_out: TryOut = lambda *_: None
    describe: Callable[[str], dict[str, Any]] = lambda _: {}  # a project's repository, for readers
    # The rule of a pack or of the person that already says what a project's draft does.
    covering: Callable[[str, RuleContent], str | None] = lambda *_: None

    def is_due(self, last_run: datetime) -> bool:
        """Of a daily job. A run on a clock that was far ahead must not put it off until then."""
        now, day = self.clock().astimezone(UTC), timedelta(days=1)
        today = datetime.combine(now.date(), self.sweep_at, UTC)
        return last_run < (today if today <= now else today - day) or last_run > now + day
