"""What a command that only reads costs, beside importing the libraries that it cannot do without.

Usage: python -m benchmarks.start_up [--rounds N] [--keep FOLDER]
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import projects
from benchmarks.measuring import fresh_copy, print_head, print_row

YARDSTICK = "import pydantic, sqlalchemy, typer"
CORRECTIONS = 200


def repository_in_use(folder):
    """A git repository with its rule files written, and a journal behind them."""
    home = fresh_copy(projects.in_use(folder, CORRECTIONS), folder / "start-up" / "home")
    cli = projects.cli_for(home)
    subprocess.run(["git", "init", "--quiet"], cwd=cli.folder, check=True)
    cli.ok("sync")
    return cli


def seconds_of(cli, command):
    """Wall and CPU."""
    # Byte code is kept, as it is in an installed package.
    environment = {k: v for k, v in cli.environment.items() if k != "PYTHONDONTWRITEBYTECODE"}
    before, start = _cpu(), time.perf_counter()
    subprocess.run(command, cwd=cli.folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start, _cpu() - before


def _cpu():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(folder, rounds):
    cli = repository_in_use(folder)
    rule_id = cli.ok("rules", "list", "--json").json["items"][0]["id"]
    names = ("rules list", "proposals list", "rules show", "findings list", "report", "digest")
    program, yardstick = (
        Path(sys.executable).with_name("rulewheel"),
        [sys.executable, "-c", YARDSTICK],
    )
    print_head("Command", "Wall", "Times the imports", "Their CPU times")
    for name in names:
        command = [program, *name.split(), *[rule_id] * (name == "rules show")]
        seconds_of(cli, command)
        turns = [(seconds_of(cli, command), seconds_of(cli, yardstick)) for _ in range(rounds)]
        wall = statistics.median(own[0] for own, _ in turns)
        ratios = (statistics.median(own[n] / other[n] for own, other in turns) for n in (0, 1))
        print_row(f"`{name}`", f"{1000 * wall:.0f} ms", *(f"{ratio:.2f}" for ratio in ratios))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--keep", type=Path, help="Build the project here, or reuse it.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        measure(folder, options.rounds)


if __name__ == "__main__":
    main()
