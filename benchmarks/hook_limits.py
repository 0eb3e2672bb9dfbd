"""The hook and `check --fix` on awkward input: each at full size, and at a quarter of it.

Time that grows as the input does gives a growth of at most 4. The hook's time is also given as a
multiple of its time for the same number of bytes of ordinary code, written to a file.

Usage: python -m benchmarks.hook_limits [CASE...]
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.hook import conduct_checks
from rulewheel_app.local.hook_failures import ERRORS
from rulewheel_app.local.private_files import read_lines
from tests.app.hooks.agents import HOOK, Agent, Answer, command_rule, rule
from tests.support.cli import Cli
from tests.support.repository import Repository

PRINT = {"language": "python", "rule": {"pattern": "print($$$A)"}, "fix": "repr($$$A)"}
DEBUG = {"language": "javascript", "rule": {"pattern": "console.log($$$A)"}, "fix": ""}
RULES = [
    rule("no-print", {"kind": "code", "rules": [PRINT]}, graduated=True),
    rule("no-debug", {"kind": "code", "rules": [DEBUG]}, graduated=True),
    rule("no-fixme", {"kind": "code", "phrases": [{"text": "FIXME"}]}, graduated=True),
    command_rule(graduated=True),
    *(rule(f"conduct-{number}", check) for number, check in enumerate(conduct_checks())),
]
FUNCTION = "def total(items):\n    return sum(item.price for item in items)\n\n\n"


def write(content, path="a.py"):
    return "PreToolUse", {
        "tool_name": "Write",
        "tool_input": {"file_path": path, "content": content},
    }


def edit(agent, content):
    agent.cli.write({"b.py": f"{content}\nend = 1\n"})
    given = {"file_path": "b.py", "old_string": "end = 1", "new_string": "print(end)"}
    return "PreToolUse", {"tool_name": "Edit", "tool_input": given}


def run(command):
    return "PreToolUse", {"tool_name": "Bash", "tool_input": {"command": command}}


def ordinary(size):
    return FUNCTION * (size // len(FUNCTION)) + "print(1)\n"


def remarks(lines):
    return "import os\n" + "# a remark\n" * lines + "print(1)\n"


def notebook(size):
    picture = {"output_type": "display_data", "data": {"image/png": "iVBORw0K" * 12_500}}
    cell = {"cell_type": "code", "metadata": {}, "source": ["print(1)\n"], "outputs": [picture]}
    cells = [cell] * (size // 100_000)
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)


def history(agent, calls):
    for _ in range(calls):
        agent.runs("; ".join(f"touch src/part{n % 20}/old{n}.py" for n in range(400)))
    return "Stop", {"last_assistant_message": "Done."}


# The full size, and the event for a size.
CASES = {
    "findings-on-one-line": (3000, lambda _, n: write("print(1); " * n)),
    "minified": (50_000, lambda _, n: write("f(é,1);console.log(1);" * n, "a.js")),
    "nested-calls": (1000, lambda _, n: write("print(" * n + ")" * n)),
    "deeply-nested-calls": (100_000, lambda _, n: write("print(" * n + ")" * n)),
    "chained-calls": (20_000, lambda _, n: write("print(1)" + ".a(1)" * n)),
    "many-findings": (20_000, lambda _, n: write("print(1)\n" * n)),
    "many-phrases": (100_000, lambda _, n: write("FIXME " * n, "a.txt")),
    "many-comments": (20_000, lambda _, n: write(remarks(n))),
    "suppressions": (20_000, lambda _, n: write("print(1)  # rulewheel: ignore\n" * n)),
    "large-write": (500_000, lambda _, n: write(ordinary(n))),
    "huge-write": (5_000_000, lambda _, n: write(ordinary(n))),
    "edit-among-findings": (20_000, lambda agent, n: edit(agent, "print(1)\n" * n)),
    "edit-by-a-long-line": (20_000, lambda agent, n: edit(agent, "print(1); " * n)),
    "edit-of-a-huge-file": (4_000_000, lambda agent, n: edit(agent, ordinary(n))),
    "notebook": (30_000_000, lambda _, n: write(notebook(n), "a.ipynb")),
    "substitutions": (5000, lambda _, n: run("echo " + "$(npm " * n + ")" * n)),
    "parentheses": (20_000, lambda _, n: run("(" * n + "npm i" + " )" * n)),
    "many-commands": (20_000, lambda _, n: run("npm install a && touch b.py; " * n)),
    "many-words": (200_000, lambda _, n: run("npm install " + "name " * n)),
    "here-document": (5_000_000, lambda _, n: run(f"cat > c.py <<'E'\n{ordinary(n)}E\n")),
    "prompt": (200_000, lambda _, n: ("UserPromptSubmit", {"prompt": "no, use uv not pip. " * n})),
    "history": (16, history),
}


def fired(agent, event, fields):
    """Its seconds, and what came of it."""
    payload, started = agent.payload(event, **fields), time.perf_counter()
    said = subprocess.run(
        [HOOK, "claude"], input=payload, env=agent.environment, capture_output=True, timeout=60
    ).stdout
    took, outcome = time.perf_counter() - started, Answer(json.loads(said or "{}")).decision
    for file in agent.cli.home.rglob(ERRORS):
        outcome += f" Noted: {read_lines(str(file))[0]['cause']}"
        file.unlink()
    return took, outcome.strip()


def fixed(cli, path, text):
    cli.write({path: text})
    command, started = [Path(sys.executable).with_name("rulewheel"), "check"], time.perf_counter()
    subprocess.run(
        [*command, "--fix", path], cwd=cli.folder, env=cli.environment, capture_output=True
    )
    took = time.perf_counter() - started
    assert (cli.folder / path).read_text() != text, "nothing was fixed"
    return took


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}, fix; all by default")
    names = parser.parse_args().cases or [*CASES, "fix"]
    with tempfile.TemporaryDirectory() as scratch:
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        cli = Cli(Path(scratch, "home"), Path(scratch, "shop"), bytecode)
        Repository(cli.folder)
        Agent(cli).follows(*RULES, format=2)
        for event in (write(ordinary(100)), run("npm i > a.py")):  # for the bytecode and the index
            fired(Agent(cli), *event)
        print("| Case | Seconds | Growth | To ordinary code | Answer |\n|---|---|---|---|---|")
        for name in filter(CASES.__contains__, names):
            size, event_for = CASES[name]
            first, second = Agent(cli), Agent(cli)
            small, _ = fired(first, *event_for(first, size // 4))
            took, outcome = fired(second, *(event := event_for(second, size)))
            usual, _ = fired(Agent(cli), *write(ordinary(len(json.dumps(event)))))
            print(f"| {name} | {took:.2f} | {took / small:.1f} | {took / usual:.1f} | {outcome} |")
        if "fix" in names:
            texts = map(remarks, (1, 5000, 20_000))
            _, small, took = (fixed(cli, "remarks.py", text) for text in texts)
            print(f"| `check --fix` on 20,000 comments | {took:.2f} | {took / small:.1f} | | |")


if __name__ == "__main__":
    main()
