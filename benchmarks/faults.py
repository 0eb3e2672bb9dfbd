"""Send events through a cluster while its workers and servers are killed, frozen and cut off.

Usage: python -m benchmarks.faults [EVENTS] [--faults N] [--one-in N] [--seed N]
"""

import argparse
import sys
import tempfile
import time
from contextlib import redirect_stdout
from pathlib import Path

from tests.support.fault_plan import seeded_faults
from tests.support.faults import fault_run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("events", nargs="?", type=int, default=1_000_000)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--one-in", type=int, default=100, help="So many events to a correction.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    started, folder = time.monotonic(), Path(tempfile.mkdtemp(prefix="rulewheel-faults-"))
    errors = sys.stderr

    def say(text):
        print(f"{time.monotonic() - started:5.0f} s  {text}", file=errors, flush=True)

    say(f"The workers' and the servers' logs are kept in {folder}")
    sys.setswitchinterval(0.001)  # the proxies share this process with the sender
    faults = seeded_faults(options.faults, options.seed)
    with redirect_stdout(sys.stderr):
        outcome = fault_run(folder, options.events, faults, options.one_in, options.seed, say)
    for what, count in sorted(outcome.sent.items()):
        print(f"{what}: {count:,}")
    print(f"seconds: {time.monotonic() - started:.0f}\nlogs: {folder}")
    print("\n".join(outcome.problems) or "Nothing lost, doubled or miscounted, and no drift.")
    sys.exit(bool(outcome.problems))


if __name__ == "__main__":
    main()
