"""Which rules come to block in ninety days, when the agent obeys right and wrong ones alike.

python -m benchmarks.graduation [SEEDS]
"""

import sys
import tempfile
from pathlib import Path

from tests.support.obedient_agent import LESSONS, Habits, Simulation


def main(seeds: int) -> int:
    outcomes = []
    for seed in range(seeds):
        print(f"Seed {seed}", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(Simulation(Path(folder).resolve(), seed, Habits()).run())
    print("| Rule | Changes | Taken back | Judged true | Judged false | Runs blocking | From day |")
    print("|---|---|---|---|---|---|---|")
    as_it_should = True
    for lesson in LESSONS:
        name = lesson.name
        days = sorted({one.blocked_on[name] for one in outcomes if name in one.blocked_on})
        blocked = sum(name in one.blocked_on for one in outcomes)
        cells = [
            f"{name} ({'right' if lesson.right else 'wrong'})",
            sum(one.changes[name] for one in outcomes),
            sum(one.reverts[name] for one in outcomes),
            sum(one.reports[name]["true_findings"] for one in outcomes),
            sum(one.reports[name]["false_findings"] for one in outcomes),
            f"{blocked} of {seeds}",
            " to ".join(map(str, dict.fromkeys(days[:1] + days[-1:]))) or "never",
        ]
        print(f"| {' | '.join(map(str, cells))} |")
        as_it_should &= blocked == seeds * lesson.right
    return 0 if as_it_should else 1


if __name__ == "__main__":
    sys.exit(main(int("".join(sys.argv[1:2]) or 5)))
