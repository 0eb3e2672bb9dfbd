"""Whether the hook works, and what it captures gets through."""

from collections.abc import Iterator

from rulewheel_app.local.hook_failures import ERRORS
from rulewheel_app.services.doctor.diagnosis import Diagnosis, ago, seconds_since
from rulewheel_app.services.spool.hook_health import DAMAGED, HookHealth
from rulewheel_app.terminal import counted

_A_DAY = 86_400


def check_hook_errors(health: HookHealth) -> Diagnosis:
    """One that has not come back for a day is only a warning."""
    if not health.errors:
        return Diagnosis("hook-errors", "ok", "None in the last week")
    last = max(health.errors, key=lambda error: error.time)
    where = " ".join(filter(None, (last.agent, last.event)))
    count = counted(len(health.errors), "error")
    return Diagnosis(
        "hook-errors",
        "problem" if seconds_since(last.time) < _A_DAY else "warning",
        f"{count} this week. The last, {ago(last.time)} in {where}: {last.cause.rstrip('.')}",
        f"They are in {health.folder / ERRORS}. Delete it once they are mended.",
    )


def check_spool(health: HookHealth) -> Iterator[Diagnosis]:
    waiting = f"{counted(health.spool_size, 'firing')} waiting"
    if health.spool_since:
        waiting += f", the oldest from {ago(health.spool_since)}"
    cure = "`rulewheel drain` tries again."
    if health.drain_error:
        detail = f"{waiting}. The last drain failed: {health.drain_error}"
        yield Diagnosis.failure("spool", detail, cure)
    elif health.spool_since and seconds_since(health.spool_since) > _A_DAY:
        yield Diagnosis("spool", "problem", f"It is stuck: {waiting}", cure)
    else:
        yield Diagnosis("spool", "ok", waiting if health.spool_size else "Nothing is waiting")
    if health.damaged_lines:
        detail = f"{counted(health.damaged_lines, 'line')} set aside in the last week"
        yield Diagnosis(
            "spool", "warning", detail, f"The reasons are in {health.folder / DAMAGED}."
        )
