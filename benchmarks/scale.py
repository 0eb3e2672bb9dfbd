"""How cost grows with size. Each part compares two sizes, one ten times the other.

Usage: python -m benchmarks.scale [PART...] [--size N] [--keep FOLDER]
"""

import argparse
import sysconfig
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from pathlib import Path

from benchmarks import approvals, check, projects
from benchmarks.commits import write_history
from benchmarks.measuring import copy_of, cost_of, fresh_copy, print_head, print_row
from benchmarks.reclustering import recluster, vectors_of
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.files.reader import read_rows
from tests.support.samples import lines
from tests.support.stacks import own_stack

ADDED, WARM_UP = 500, 30
# For each of `--size` corrections.
COMMITS, FILES, APPROVALS = 0.02, 0.02, 0.01


def adding(folder, sizes):
    homes = [(f"{size:,}", size, projects.ingested(folder, size)[0]) for size in sizes]
    _add_in_turns("With no rules", homes, projects.APPROVED_AT)


def covering(folder, sizes):
    homes = [(f"{size:,}", size, projects.in_use(folder, size)) for size in sizes]
    _add_in_turns("With a rule for every 20", homes, projects.NOW)


def rules(folder, sizes):
    """Only the rules grow, so it needs only the smaller project."""
    size, (few, many) = sizes[0], (one // projects.CORRECTIONS_TO_A_RULE for one in sizes)
    homes = [
        (f"{few:,} rules", size, projects.in_use(folder, size)),
        (f"{many:,} rules", size, projects.with_more_rules(folder, size, many)),
    ]
    _add_in_turns(f"With {size:,} corrections", homes, projects.NOW)


def _add_in_turns(name, homes, now):
    """One at a time, from row to proposal, and in turns so that a busy moment slows both."""
    print_head("Adding a correction, CPU", *(title for title, _, _ in homes), "Ratio")
    seconds, adders = defaultdict(float), {}
    with ExitStack() as stack:
        for title, size, home in homes:
            adders[title] = stack.enter_context(_in_a_process(home, size, now))
        for number in range(WARM_UP + ADDED):
            for title, add_one in adders.items():
                seconds[title] += add_one() * (number >= WARM_UP)
    _compare(name, [1000 * each / ADDED for each in seconds.values()], "{:.1f} ms")


@contextmanager
def _in_a_process(home, size, now):
    """Of its own, or each project would use or spoil what the other has cached."""
    with copy_of(home) as copy:
        ours, theirs = (spawning := get_context("spawn")).Pipe()
        process = spawning.Process(target=_add_when_asked, args=(theirs, copy, size, now))
        process.start()
        theirs.close()

        def add_one():
            ours.send(True)
            return ours.recv()

        try:
            yield add_one
        finally:
            process.kill()
            process.join()


def _add_when_asked(pipe, home, size, now):
    with projects.opened(home, now) as deployment:
        adder = _adder(deployment, size, home.parent)
        while pipe.recv():
            pipe.send(next(adder))


def _adder(deployment, size, folder):
    """Yields the CPU time of each."""
    capture = Capture(Workspace(deployment, projects.PROJECT, "maintainer"), "benchmark", print)
    with _more(folder, size, WARM_UP + ADDED).open("rb") as stream:
        for row in read_rows(stream, "more.jsonl"):
            start = time.process_time()
            capture.add(row)
            capture.flush()
            deployment.settle(projects.PROJECT)
            yield time.process_time() - start


def _more(folder, size, count):
    file = folder / f"more-{size}.jsonl"
    file.write_text(lines(projects.more_corrections(size, count, seed=2)))
    return file


def approving(_folder, sizes):
    counts = [int(size * APPROVALS) for size in sizes]
    print_head("Approving, CPU", *(f"{count:,} proposals" for count in counts), "Ratio")
    _compare("Embedded", approvals.embedded(counts), "{:.1f} s")
    with own_stack("approvals", ("postgres", "kafka", "neo4j")):
        _compare("In a worker", approvals.in_a_worker(counts), "{:.1f} s")


def memory(folder, sizes):
    print_head("Peak memory", *(f"{size:,}" for size in sizes), "Ratio")
    peaks = [projects.ingested(folder, size)[1].peak_mib for size in sizes]
    _compare("`ingest` of the whole window", peaks, "{:.0f} MiB")
    costs = []
    for size in sizes:
        with copy_of(projects.in_use(folder, size)) as home:
            cli = projects.cli_for(home, embedder="minilm")
            costs.append(cost_of(cli, "ingest", _more(home.parent, size, ADDED)))
    name = f"`ingest` of {ADDED} more, with MiniLM and the rules"
    _compare(name, [cost.peak_mib for cost in costs], "{:.0f} MiB")
    _compare("Its CPU", [cost.cpu for cost in costs], "{:.1f} s")


def daily(folder, sizes):
    print_head("A daily batch, CPU", *(f"{size:,}" for size in sizes), "Ratio")
    seconds = []
    for size in sizes:
        vectors = vectors_of(projects.ingested(folder, size)[0])
        start = time.process_time()
        recluster(vectors, threshold=0.8)
        seconds.append(time.process_time() - start)
    _compare("Reclustering the window with numpy", seconds, "{:.1f} s")


def ingest(folder, sizes):
    _tenfold("ingest", sizes, "corrections", [projects.ingested(folder, n)[1] for n in sizes])


def rebuild(folder, sizes):
    costs = []
    for size in sizes:
        with copy_of(projects.ingested(folder, size)[0]) as home:
            costs.append(cost_of(projects.cli_for(home), "rebuild"))
    _tenfold("rebuild", sizes, "corrections", costs)


def git(folder, sizes):
    counts, costs = [int(size * COMMITS) for size in sizes], []
    for count in counts:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            cli = projects.cli_for(Path(scratch) / "home")
            write_history(Path(scratch) / "repository", count)
            costs.append(cost_of(cli, "import", "git", Path(scratch) / "repository"))
            found = cli.ok("corrections", "list", "--json").json["total"]
            assert found > 0.4 * count, f"only {found} corrections in {count} commits"
    _tenfold("import git", counts, "commits", costs)


def checking(folder, sizes):
    """The larger tree is ten copies of the smaller, so that it has ten times the bytes too."""
    count, costs = int(sizes[0] * FILES), []
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        check.approve(list(check.rule_files()), scratch / "approved")
        check.copy_files(Path(sysconfig.get_path("purelib")), count, scratch / "files")
        for copies in (1, 10):
            cli = projects.cli_for(fresh_copy(scratch / "approved", scratch / "home"))
            for number in range(copies):
                fresh_copy(scratch / "files", cli.folder / f"copy{number}")
            costs.append(cost_of(cli, "check", "--json"))
    _tenfold("check", (count, 10 * count), "files", costs)


def _tenfold(command, counts, unit, costs):
    print_head(f"`{command}`", *(f"{count:,} {unit}" for count in counts), "Ratio")
    _compare("CPU", [cost.cpu for cost in costs], "{:.1f} s")
    _compare("Wall", [cost.wall for cost in costs], "{:.1f} s")
    _compare("Peak memory", [cost.peak_mib for cost in costs], "{:.0f} MiB")


def _compare(name, figures, form):
    print_row(name, *map(form.format, figures), f"{figures[1] / figures[0]:.2f}")


PARTS = {
    one.__name__: one
    for one in (adding, covering, rules, approving, memory, daily, ingest, git, checking, rebuild)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--size", type=int, default=10_000, help="The smaller of the two.")
    parser.add_argument("--keep", type=Path, help="Build the projects here, or reuse them.")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.parts or PARTS:
            PARTS[name](folder, (options.size, 10 * options.size))


if __name__ == "__main__":
    main()
