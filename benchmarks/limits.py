"""Whether cost grows faster than the input, up to each limit, under a cap on memory and time.

Usage: python -m benchmarks.limits [--share S] [WORD...]    (the words pick cases by name)
"""

import argparse
import os
import resource
import sys
import tempfile
from pathlib import Path

import tests.support.warm_up  # noqa: F401 - so that no figure holds the start-up
from benchmarks.large_inputs import CASES, Case
from benchmarks.measuring import Cost, print_head, print_row
from tests.support.cli import Cli
from tests.support.repository import Repository

MOST_SECONDS, MOST_BYTES = 120, 2 * 1024**3


def cost_at(case: Case, size: int) -> tuple[Cost | None, str]:
    """None if it met a cap or crashed. The text is its last message."""
    with tempfile.TemporaryDirectory() as folder:
        cli, said = Cli(Path(folder, "home"), Path(folder, "work")), Path(folder, "said")
        Repository(cli.folder)
        cli.ok("rules", "list")
        files, command = case.make(size)
        cli.write(files)
        del files
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
                resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
                result = cli.run(*command)
                said.write_text(result.stderr if result.code else "")
            finally:
                os._exit(0)
        used = os.wait4(child, 0)[2]
        if not said.exists():
            return None, ""
        return Cost(0, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024), said.read_text()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--share", type=float, default=1, help="Of each size, for a quick look.")
    options, failed = parser.parse_args(), False
    print_head("Input", "Size", "CPU", "Times that of a quarter", "Peak memory", "Twice the limit")
    for case in CASES:
        if options.words and not any(word in case.name for word in options.words):
            continue
        size = int(case.size * options.share)
        (small, _), (large, said) = cost_at(case, size // 4), cost_at(case, size)
        if not (small and large):
            failed = True
            print_row(case.name, f"{size:,}", "Met a cap", "", "", "")
            continue
        beyond = ""
        if case.is_limit:
            past, refusal = cost_at(case, 2 * case.size)
            beyond = f"Refused in {past.cpu:.1f} s" if past and refusal != said else "NOT REFUSED"
            failed |= beyond.isupper()
        figures = f"{large.cpu:.1f} s", f"{large.cpu / small.cpu:.1f}", f"{large.peak_mib:.0f} MiB"
        print_row(case.name, f"{size:,}", *figures, beyond)
        if said:
            print(f"  {said.strip().splitlines()[-1][:150]}", file=sys.stderr)
    sys.exit(failed)


if __name__ == "__main__":
    main()
