"""What would otherwise fail in silence, for `doctor`."""

import os
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.local.hook_failures import ERRORS
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import read_json, read_lines, stamp_of
from rulewheel_app.local.spool import spooled

DAMAGED = "damaged.jsonl"
LAST_DRAIN = "drain.json"
_RECENT_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class HookError:
    time: datetime
    agent: str
    event: str
    cause: str


@dataclass(frozen=True)
class HookHealth:
    """Times are by the machine's clock. Errors and damaged lines are those of the last week."""

    folder: Path
    last_fired: dict[str, datetime]
    errors: list[HookError]
    spool_size: int
    spool_since: datetime | None
    damaged_lines: int
    drained_at: datetime | None
    drain_error: str | None


def health(home: Path, folder: Path) -> HookHealth:
    """`spool_size` counts the firings that wait, and `spool_since` is the time of the oldest."""
    place = Place.around(str(folder), hook_home(home, folder))
    since = time.time() - _RECENT_SECONDS
    errors, damaged = (
        [entry for entry in read_lines(place.file(name)) if entry.get("time", 0) > since]
        for name in (ERRORS, DAMAGED)
    )
    waiting, drain = spooled(place), read_json(place.file(LAST_DRAIN))
    return HookHealth(
        folder=Path(place.folder),
        last_fired={
            os.path.basename(file): moment
            for file in place.firings
            if (moment := _written_at(file))
        },
        errors=[HookError(_moment(e["time"]), e["agent"], e["event"], e["cause"]) for e in errors],
        spool_size=len(waiting),
        spool_since=next(filter(None, map(_written_at, waiting)), None),
        damaged_lines=len(damaged),
        drained_at=_moment(drain["time"]) if drain else None,
        drain_error=drain.get("error"),
    )


def _written_at(file: str) -> datetime | None:
    stamp = stamp_of(file)
    return _moment(stamp[0] / 1e9) if stamp else None


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
