"""Every figure in docs/benchmarks.md, one part after another. Keep the machine otherwise idle.

Usage: python -m benchmarks.all [PART...] [--keep FOLDER] [--prompts FILE] [--list]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOP = Path(__file__).parents[1]
# Each is what follows `python`.
PARTS = {
    "learning": "benchmarks/learning/run.py {keep}/corpora",
    "histories": "-m benchmarks.histories {keep}/clones",
    "paraphrases": "-m benchmarks.detector.paraphrases",
    "lessons": "-m benchmarks.lessons.run",
    "detector": "-m benchmarks.detector.train {prompts}"
    " --apart specstoryai entireio chikachow PackmindHub",
    "hook": "-m benchmarks.hook",
    "hook-limits": "-m benchmarks.hook_limits",
    "check": "-m benchmarks.check",
    "start_up": "-m benchmarks.start_up --keep {keep}/projects",
    "many_rules": "-m benchmarks.scale rules approving --keep {keep}/projects",
    "scale": "-m benchmarks.scale adding covering memory daily ingest git checking rebuild"
    " --keep {keep}/projects",
    "limits": "-m benchmarks.limits",
    "console": "-m benchmarks.console --keep {keep}/projects",
    "throughput": "-m benchmarks.throughput",
    "passes": "-m benchmarks.passes",
    "publisher": "-m benchmarks.publisher.run",
    "transactions": "-m benchmarks.transactions",
    "scrapes": "-m benchmarks.scrapes",
    "acls": "-m benchmarks.acls",
    "hung": "-m benchmarks.hung",
    "faults": "-m benchmarks.faults",
    "long-tests": "-m benchmarks.long_tests",
}


def run(name, keep, prompts):
    """Whether it ran to its end."""
    print(f"\n## {name}\n", flush=True)
    words = [word.format(keep=keep, prompts=prompts) for word in PARTS[name].split()]
    start, code = time.monotonic(), subprocess.call([sys.executable, *words], cwd=TOP)
    print(
        f"\n{'FAILED after' if code else 'It took'} {time.monotonic() - start:,.0f} s", flush=True
    )
    return code == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--keep", type=Path, help="Keep corpora, clones and projects here.")
    parser.add_argument("--prompts", type=Path, help="Labelled prompts, for the detector.")
    parser.add_argument("--list", action="store_true", help="Print the parts' own commands.")
    options = parser.parse_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.list:
        print(*(f"{name}: python {command}" for name, command in PARTS.items()), sep="\n")
        return
    names = options.parts or list(PARTS)
    if "detector" in names and not options.prompts:
        if options.parts:
            parser.error("the detector needs --prompts: see docs/benchmarks.md")
        names.remove("detector")
        print("The detector is left out, since it needs --prompts: see docs/benchmarks.md.")
    with tempfile.TemporaryDirectory() as scratch:
        keep, prompts = (options.keep or Path(scratch)).resolve(), options.prompts
        failed = [name for name in names if not run(name, keep, prompts and prompts.resolve())]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
