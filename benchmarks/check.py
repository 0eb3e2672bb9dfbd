"""`rulewheel check` against `ast-grep scan`: the whole commands, on the same rules and files.

Usage: python -m benchmarks.check [--files N] [--runs N] [--source FOLDER] [--keep FOLDER]
"""

import argparse
import json
import random
import resource
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import closing
from pathlib import Path

import yaml

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.domain.rules import RuleContent
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.workspace import Workspace
from tests.support.cli import Cli

PROJECT = "benchmark"
PROGRAMS = Path(sys.executable).parent


def rule_files():
    items = yaml.safe_load(Path(__file__).with_name("check_rules.yaml").read_text())
    for number, item in enumerate(items):
        fields = {"rule": {"pattern": item}} if isinstance(item, str) else item
        yield {"id": f"r{number}", "language": "python", "message": f"Rule {number}", **fields}


def copy_files(source, count, folder):
    """A seeded sample, whatever their size."""
    files = [file for file in sorted(source.rglob("*.py")) if file.stat().st_size]
    for file in random.Random(0).sample(files, count):
        copy = folder / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def approve(rules, home):
    with closing(Deployment(Settings(home=home, embedder="none"), print)) as deployment:
        review = Review(Workspace(deployment, PROJECT, "maintainer"))
        for rule in rules:
            shape = SyntaxRule("python", rule["rule"], rule.get("constraints", {}), rule.get("fix"))
            scope = (*rule.get("files", ()), *(f"!{glob}" for glob in rule.get("ignores", ())))
            content = RuleContent(statement=rule["message"], scope=scope, check=CodeCheck((shape,)))
            preview = review.propose(content)
            review.approve(review.proposal(preview.id), preview.digest)


def timed(command, cli):
    """Wall time, CPU time with that of its workers, and the JSON that it printed."""
    cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(command, cwd=cli.folder, env=cli.environment, capture_output=True)
    wall = time.perf_counter() - start
    assert done.returncode == 0, done.stderr.decode()
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    return wall, cpu, json.loads(done.stdout)


def run_rulewheel(cli, approved):
    """From a state that has seen none of the findings, so that it records them all."""
    shutil.rmtree(cli.home, ignore_errors=True)
    shutil.copytree(approved, cli.home)
    *times, report = timed([PROGRAMS / "rulewheel", "check", "--json"], cli)
    names = "message", "path", "line", "column", "end_line", "end_column"
    return *times, {tuple(found[name] for name in names) for found in report["findings"]}


def run_ast_grep(cli, rules):
    *times, report = timed([PROGRAMS / "ast-grep", "scan", "--json", "--rule", rules], cli)
    places = [(end, unit) for end in ("start", "end") for unit in ("line", "column")]
    return *times, {
        (found["message"], found["file"], *(found["range"][e][u] + 1 for e, u in places))
        for found in report
    }


def measure(scratch, options):
    # An installed package has its bytecode, which a first, unmeasured run writes here.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    cli = Cli(scratch / "home", scratch / "code", bytecode).using(project=PROJECT)
    rules = list(rule_files())
    (scratch / "rules.yml").write_text(yaml.safe_dump_all(rules))
    if not (scratch / "approved").exists():
        copy_files(options.source, options.files, cli.folder)
        approve(rules, scratch / "approved")
    sizes = [file.stat().st_size for file in cli.folder.rglob("*.py")]
    print(f"{len(rules)} rules, {len(sizes):,} files, {sum(sizes) / 1e6:.1f} MB")

    run_rulewheel(cli, scratch / "approved")
    ours, theirs = [], []
    for _ in range(options.runs):  # in turns, so that a busy moment slows both
        ours.append(run_rulewheel(cli, scratch / "approved"))
        theirs.append(run_ast_grep(cli, scratch / "rules.yml"))
        differing = ours[-1][2] ^ theirs[-1][2]
        assert not differing, f"{len(differing)} findings differ, such as {min(differing)}"
    found = ours[0][2]
    print(f"Both find the same {len(found):,} places, by {len({f[0] for f in found})} rules")
    for column, name in enumerate(("wall", "CPU")):
        own, other = (statistics.median(run[column] for run in runs) for runs in (ours, theirs))
        print(f"{name}: rulewheel {own:.2f} s, ast-grep {other:.2f} s, ratio {own / other:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--source", type=Path, default=Path(sysconfig.get_path("purelib")))
    parser.add_argument("--keep", type=Path, help="Prepare here, or reuse what is here.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure((options.keep or Path(scratch)).resolve(), options)


if __name__ == "__main__":
    main()
