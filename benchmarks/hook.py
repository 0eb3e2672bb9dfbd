"""The hook's time with 1,000 rules and capture on, against `python -c "import json, re"`.

An agent works on real files of Python's standard library, and each firing is followed by one run
of the yardstick. Which edits break a rule is left to the code. Every conversation starts with
2,000 actions of history.

Usage: python -m benchmarks.hook [--turns N] [--cpu] [--keep FOLDER]
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.check import rule_files
from rulewheel_app.destinations.bundle_file import bundle_in, bundle_texts
from tests.app.hooks.agents import HOOK, Agent, Answer, bundle, guidance, rule
from tests.support.cli import Cli
from tests.support.repository import Repository

YARDSTICK = [sys.executable, "-c", "import json, re"]
AREAS = [f"{top}/part{number}" for top in ("src", "web", "services") for number in range(20)]
PREFERRED = {"npm": "pnpm", "pip install": "uv add", "python -m pytest": "uv run pytest"}
COMMANDS = [
    "git status --short",
    "git diff --stat HEAD~1",
    "ls -la src/part1",
    'grep -rn "def main" src | head -20',
    "uv run pytest -q tests/test_orders.py 2>&1 | tail -15",
    "ruff check src && mypy src",
    'git commit -am "Handle an empty basket"',
    "cat README.md",
    "cd web && npm install",
    "pip install httpx",
]
PROMPTS = [
    "Add paging to the orders endpoint, and a test for it.",
    "Why does the import take so long?",
    "Looks good. Now update the changelog and commit.",
    "Can you split this module in two? The parser should stand alone.",
    "The build fails on CI with a timeout, have a look at it",
    "go on",
    "no, use uv instead of pip",
    "That's wrong. I told you not to touch the migrations.",
]


def conduct_checks():
    """Twenty of each of ten sorts. The first of each concerns what the agent really does."""
    for number in range(20):
        area, tool = AREAS[number], f"task{number}"
        tests = {"run": "pytest" if number == 0 else f"{tool} test"}
        changed = {"write": "*.py" if number == 0 else f"{area}/*.proto"}
        forbidden = [
            {"run": "git push" if number == 0 else f"{tool} drop", "with": "--force"},
            {"run": f"{tool} build", "without": "--locked"},
            {"write": f"{area}/generated/"},
            {"write": f"{area}/**", "adds": f"localhost:{4000 + number}"},
            {"commit": {"message": f"(?i)^wip{number}"}},
        ]
        yield from ({"kind": "forbid", "action": action} for action in forbidden)
        required: list[dict[str, object]] = [
            {"before": {"commit": {}} if number == 0 else {"run": f"{tool} ship"}, "needs": tests},
            {"before": {"run": "git push"}, "needs": tests, "since": changed},
            {"before": "finish", "needs": tests, "since": changed},
            {"before": "finish", "needs": {"write": "db/"}, "when": {"write": f"{area}/db.sql"}},
            {"before": {"write": f"{area}/*.sql"}, "needs": {"read": f"docs/{tool}.md"}},
        ]
        yield from ({"kind": "require", **each} for each in required)


def thousand_rules(chance):
    """200 for Python, 300 for other languages, 100 for commands, 200 on conduct, 200 in prose."""
    shapes = [{"language": "python"} | each for each in rule_files()]
    shapes += [
        {"language": language, "rule": {"pattern": f"legacy{number}.call($$$A)"}}
        for language in ("typescript", "rust", "java")
        for number in range(100)
    ]
    pairs = PREFERRED | {f"tool{number} run": f"other{number} run" for number in range(97)}
    checks = [{"kind": "code", "rules": [shape]} for shape in shapes]
    checks += [{"kind": "command", "command": old, "rewrite": new} for old, new in pairs.items()]
    checks += conduct_checks()
    checks += [guidance("")["check"]] * (1000 - len(checks))
    for check in checks:
        scoped = check["kind"] in ("code", "guidance") and chance.random() < 0.4
        yield rule(
            f"{chance.getrandbits(64):016x}",
            check,
            graduated=chance.random() < 0.5,
            scope=[f"{chance.choice(AREAS)}/**", "!**/generated/"] if scoped else [],
            statement="Keep to the convention that this rule names, wherever the code allows it.",
            examples=[{"path": "src/a.py", "wrong": "old(x)\n" * 5, "right": "new(x)\n" * 5}],
        )


def commit_rules(agent, rules):
    """A file for each, as `sync` writes them."""
    repository = Repository(agent.cli.folder)
    agent.follows(*rules)
    whole = bundle_in(bundle(*rules, format=2).encode(), {})
    repository.commit(bundle_texts(agent.cli.folder, whole, None))


class TimedAgent(Agent):
    cpu: bool
    variables: dict[str, str]
    times: dict[str, list[float]]
    yardstick: list[float]

    def send(self, event, **fields):
        took, said = self.timed([HOOK, "claude"], self.payload(event, **fields))
        answer = Answer(json.loads(said or "{}"))
        kind = f"{event} {fields.get('tool_name', '')}".strip()
        hit = answer.decision or answer.input or "goes against" in answer.context
        self.times[f"{kind}, a hit" if hit else kind].append(took)
        self.yardstick.append(self.timed(YARDSTICK, b"")[0])
        return answer

    def timed(self, command, payload):
        with tempfile.TemporaryFile() as stdin:
            stdin.write(payload)
            stdin.seek(0)
            started = time.perf_counter()
            with subprocess.Popen(
                command, stdin=stdin, stdout=subprocess.PIPE, env=self.variables
            ) as process:
                said = process.stdout.read()
                usage = os.wait4(process.pid, 0)[2]
                wall = time.perf_counter() - started
        return 1000 * (usage.ru_utime + usage.ru_stime if self.cpu else wall), said

    def ends_batch(self):
        self.send("PostToolBatch", tool_calls=[self.call | {"tool_response": "Done."}])


def fill_history(agent, chance):
    """Untimed, and in this process."""
    quick = Agent(agent.cli, session=agent.session)
    quick.hears("Look around first.")
    for _ in range(20):
        files = [f"{chance.choice(AREAS)}/old{chance.randrange(500)}.py" for _ in range(20)]
        steps = (f"cat {file}; touch {file}; git log -3 {file}" for file in files)
        quick.runs("; ".join([*steps, "pytest"]))


def work(agent, sources, turns, chance):
    for turn in range(turns):
        if turn % 5 == 0:
            agent.session = f"conversation-{chance.getrandbits(32)}"
            agent.send("SessionStart", source="startup")
            fill_history(agent, chance)
        agent.hears(chance.choice(PROMPTS))
        for source in chance.sample(sources, 2):
            path = f"{chance.choice(AREAS)}/{source.name}"
            lines = source.read_text().splitlines(keepends=True)
            if chance.random() < 0.2:
                agent.writes(path, "".join(lines[:150]))
            else:  # it writes back five lines that were taken out
                at = chance.choice([n for n, line in enumerate(lines[:-6]) if "(" in line])
                above, added = "".join(lines[max(0, at - 3) : at]), "".join(lines[at : at + 5])
                agent.cli.write({path: "".join(lines[:at] + lines[at + 5 :])})
                agent.tries("Read", file_path=str(agent.cli.folder / path))
                agent.ends_batch()
                agent.edits(path, above, above + added)
            agent.ends_batch()
        for command in chance.sample(COMMANDS, 3):
            agent.runs(command)
            agent.ends_batch()
        agent.stops("I made the change in both files, and the tests pass.")


def report(agent):
    yardstick = statistics.median(agent.yardstick)
    every = [took for times in agent.times.values() for took in times]
    print("| Event | Firings | Median, ms | Ratio | p95, ms | Ratio |\n|---|---|---|---|---|---|")
    for kind, times in [
        ("Yardstick", agent.yardstick),
        ("All", every),
        *sorted(agent.times.items()),
    ]:
        middle, p95 = statistics.median(times), sorted(times)[int(0.95 * len(times))]
        figures = (f"{took:.1f} | {took / yardstick:.2f}" for took in (middle, p95))
        print(f"| {kind} | {len(times)} | {' | '.join(figures)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=40)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a loaded machine.")
    parser.add_argument("--keep", type=Path, help="Work in this new folder, and leave it.")
    options, chance = parser.parse_args(), random.Random(0)
    library = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    sources = [file for file in library if 2000 < file.stat().st_size < 40_000]
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        agent = TimedAgent(Cli(folder / "home", folder / "shop"))
        commit_rules(agent, list(thousand_rules(chance)))
        # With bytecode cached, as after any installation.
        agent.variables = agent.environment | {"PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
        agent.variables.pop("PYTHONDONTWRITEBYTECODE", None)
        agent.cpu = options.cpu
        for turns in (3, options.turns):
            agent.times, agent.yardstick = defaultdict(list), []
            work(agent, sources, turns, chance)
        errors = list(agent.cli.home.rglob("errors.jsonl"))
        assert not errors, errors[0].read_text()
        report(agent)


if __name__ == "__main__":
    main()
