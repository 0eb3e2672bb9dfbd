"""Each page of the console and the commands that read, in a large project against a small one.

Usage: python -m benchmarks.console [pages] [commands] [--small N] [--large N] [--keep FOLDER]
"""

import argparse
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import structlog

from benchmarks import projects
from benchmarks.measuring import copy_of, cost_of, print_head, print_row
from rulewheel.domain.proposals import Status
from tests.app.http.api import in_thread

RUNS = 5
# The rule, the proposal and the correction are those with the most behind them.
PAGES = (
    "/",
    "/?number={last_inbox_page}",
    "/proposals/{proposal}",
    "/feedback",
    "/feedback?sent={correction}",
    "/feedback?number={last_feedback_page}",
    "/rules",
    "/rules?number={last_rules_page}",
    "/rules?q=instead",
    "/rules?status=experimental&severity=MEDIUM",
    "/rules/{rule}",
    "/rules/{rule}?status=open",
    "/overview",
    "/dashboard/meta-loop",
)
COMMANDS = (
    "rules list",
    "rules show {rule}",
    "proposals list",
    "proposals show {proposal}",
    "proposals approve {proposal}",
    "findings list",
    "report",
    "rules graduate",
)


def facts_of(home):
    with projects.opened(home) as deployment, deployment.store.reading(projects.PROJECT) as state:
        findings, (proposal,) = state.findings.counts(), state.proposals.having(Status.PENDING, 1)
        counts = {
            "corrections": state.corrections.count(),
            "rules": len(state.rules.by_id()),
            "pending": state.proposals.count(Status.PENDING),
            "findings": sum(findings.values()),
        }
        return counts | {
            "rule": max(findings, key=findings.get),
            "proposal": proposal.id,
            "correction": state.edits.behind([proposal.id])[proposal.id][0].correction_id,
            "last_inbox_page": max(1, counts["pending"] // 10),
            "last_feedback_page": counts["corrections"] // 20,
            "last_rules_page": counts["rules"] // 25,
        }


def pages(homes, facts):
    """The server runs in a thread, so this process's CPU time is its and the client's."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    print_head("Page, median CPU", "Small", "Large", "Large, first time", "Large, wall")
    with ExitStack() as stack:
        servers = [stack.enter_context(in_thread(home, at=projects.NOW)) for home in homes]
        for page in PAGES:
            small, large = (
                [_fetch(server, page.format(**own)) for _ in range(1 + RUNS)]
                for server, own in zip(servers, facts, strict=True)
            )
            figures = _median(small, 0), _median(large, 0), large[0][0], _median(large, 1)
            print_row(f"`{page}`", *(f"{1000 * seconds:,.0f} ms" for seconds in figures))


def _fetch(server, page):
    cpu, wall = time.process_time(), time.perf_counter()
    server.get(
        f"{page}{'&' if '?' in page else '?'}project_id={projects.PROJECT}"
    ).raise_for_status()
    return time.process_time() - cpu, time.perf_counter() - wall


def _median(runs, column):
    return statistics.median(run[column] for run in runs[1:])


def commands(homes, facts):
    print_head("Command, CPU", "Small", "Large", "Ratio", "Large, peak memory")
    for command in ("--help", *COMMANDS):
        small, large = (
            cost_of(projects.cli_for(home), *command.format(**own).split())
            for home, own in zip(homes, facts, strict=True)
        )
        times = f"{small.cpu:.2f} s", f"{large.cpu:.2f} s", f"{large.cpu / small.cpu:.1f}"
        print_row(f"`{command}`", *times, f"{large.peak_mib:.0f} MiB")


PARTS = {part.__name__: part for part in (pages, commands)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; both by default")
    parser.add_argument("--small", type=int, default=1000, help="Its corrections.")
    parser.add_argument("--large", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="Build the projects here, or reuse them.")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        sizes = options.small, options.large
        homes = [stack.enter_context(copy_of(projects.in_use(folder, n))) for n in sizes]
        facts = [facts_of(home) for home in homes]
        for name, own in zip(("Small", "Large"), facts, strict=True):
            print(
                "{}: {corrections:,} corrections, {rules:,} rules, {pending:,} pending proposals, "
                "{findings:,} findings".format(name, **own)
            )
        for name in options.parts or PARTS:
            PARTS[name](homes, facts)


if __name__ == "__main__":
    main()
