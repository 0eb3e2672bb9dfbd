"""Send events through a cluster while killing its workers and restarting its servers.

Usage: python -m benchmarks.faults [EVENTS]
"""

import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from tests.support.faults import fault_run

if __name__ == "__main__":
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
        outcome = fault_run(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 100_000, kills=10)
    for what, count in outcome.sent.items():
        print(f"{what}: {count:,}")
    print(f"seconds: {time.monotonic() - started:.0f}")
    print("\n".join(outcome.problems) or "Nothing lost, doubled or miscounted, and no drift.")
    sys.exit(bool(outcome.problems))
