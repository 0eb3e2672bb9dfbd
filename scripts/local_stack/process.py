"""A process known by its id and its start time, since ids are reused."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from local_stack.errors import StackError

PATIENCE_SECONDS = 30


@dataclass(frozen=True)
class Process:
    id: int
    started: str | None

    @classmethod
    def of(cls, process_id: int) -> "Process":
        return cls(process_id, _start_time(process_id))

    def is_alive(self) -> bool:
        return self.started is not None and _start_time(self.id) == self.started

    def stop(self, politely: signal.Signals) -> None:
        for ending in (politely, signal.SIGKILL):
            if self.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(self.id, ending)
            deadline = time.monotonic() + PATIENCE_SECONDS
            while self.is_alive() and time.monotonic() < deadline:
                time.sleep(0.05)
        if self.is_alive():
            raise StackError(f"process {self.id} does not stop")


def _start_time(process_id: int) -> str | None:
    """None for a process that has ended, even if nobody has reaped it."""
    if sys.platform == "linux":
        try:
            stat = Path(f"/proc/{process_id}/stat").read_text(errors="replace")
        except (FileNotFoundError, ProcessLookupError):
            return None
        fields = stat.rpartition(")")[2].split()
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        state, started = fields[0], f"{boot} {fields[19]}"
    else:
        listing = subprocess.run(
            ["ps", "-o", "stat=,lstart=", "-p", str(process_id)],
            capture_output=True,
            text=True,
            env={"PATH": os.defpath, "TZ": "UTC"},
        )
        state, _, started = " ".join(listing.stdout.split()).partition(" ")
    return started if state and not state.startswith("Z") else None
