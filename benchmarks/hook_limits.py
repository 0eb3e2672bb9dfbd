"""The hook and `check --fix` on awkward input: each at full size, and at a quarter of it.

Each runs within 1 GiB of address space and 10 seconds of CPU, or the benchmark fails. Time that
grows as the input does gives a growth of at most 4.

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
from rulewheel.text.redaction import redact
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
# A small process in between, since a child's peak memory starts from its parent's.
CAPPED = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
code = subprocess.call(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(code, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=sys.stderr)
"""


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


def ran(command, output):
    return "PostToolUse", run(command)[1] | {"tool_response": {"stdout": output}}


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
    "expansions": (20_000, lambda _, n: run("npm i " + "${a:-" * n + "}" * n)),
    "braces": (2000, lambda _, n: run("rm " + "{a,b}" * n + ".py")),
    "wrappers": (20_000, lambda _, n: run("sudo env " * n + "npm i")),
    "evals": (20_000, lambda _, n: run("eval " * n + "npm i")),
    "unclosed-quotes": (50_000, lambda _, n: run("npm i " + "\"$('`" * n)),
    "long-word": (4_000_000, lambda _, n: run("npm install " + "a/" * (n // 2))),
    "long-path": (400_000, lambda _, n: run("rm " + "a/" * (n // 2) + " .rulewheel/project")),
    "long-output": (10_000_000, lambda _, n: ran("pytest | tail", "1 passed\n" * (n // 9))),
    "many-commands": (20_000, lambda _, n: run("npm install a && touch b.py; " * n)),
    "many-words": (200_000, lambda _, n: run("npm install " + "name " * n)),
    "here-document": (5_000_000, lambda _, n: run(f"cat > c.py <<'E'\n{ordinary(n)}E\n")),
    "prompt": (200_000, lambda _, n: ("UserPromptSubmit", {"prompt": "no, use uv not pip. " * n})),
    "secret-names": (50_000, lambda _, n: write(f"# {'key=' * n}\n\n\n\nprint(1)\n")),
    "history": (16, history),
}


def capped(command, **options):
    """Its seconds of CPU, its peak memory in MiB, and its output."""
    done = subprocess.run([sys.executable, "-c", CAPPED, *command], capture_output=True, **options)
    code, seconds, memory = done.stderr.split()[-3:]
    assert int(code) == 0, done.stderr.decode()
    return float(seconds), float(memory), done.stdout


def fired(cli, event_for, size):
    agent = Agent(cli)
    event, fields = event_for(agent, size)
    payload = agent.payload(event, **fields)
    took, memory, said = capped([HOOK, "claude"], input=payload, env=agent.environment)
    outcome = Answer(json.loads(said or "{}")).decision
    for file in cli.home.rglob(ERRORS):
        outcome += f" Noted: {read_lines(str(file))[0]['cause']}"
        file.unlink()
    return took, f"{memory:.0f} | {outcome.strip()}"


def fixed(cli, lines):
    cli.write({"remarks.py": remarks(lines)})
    command = [Path(sys.executable).with_name("rulewheel"), "check", "--fix", "remarks.py"]
    took, memory, _ = capped(command, cwd=cli.folder, env=cli.environment)
    assert (cli.folder / "remarks.py").read_text().endswith("repr(1)\n"), "nothing was fixed"
    return took, f"{memory:.0f} |"


def redacted(_, count):
    started = time.process_time()
    redact("key=" * count)
    return time.process_time() - started, "|"


def main():
    measures = {
        name: (size, lambda cli, n, event_for=event_for: fired(cli, event_for, n))
        for name, (size, event_for) in CASES.items()
    } | {"fix": (20_000, fixed), "redaction": (50_000, redacted)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(measures)}; all by default")
    names = parser.parse_args().cases or list(measures)
    with tempfile.TemporaryDirectory() as scratch:
        bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        cli = Cli(Path(scratch, "home"), Path(scratch, "shop"), bytecode)
        Repository(cli.folder)
        Agent(cli).follows(*RULES, format=2)
        print("| Case | Size | CPU, s | Growth | Peak, MiB | Answer |\n|---|---|---|---|---|---|")
        for name in names:
            size, measure = measures[name]
            measure(cli, 1)  # for the bytecode and the index
            (small, _), (took, rest) = measure(cli, size // 4), measure(cli, size)
            print(f"| {name} | {size:,} | {took:.2f} | {took / small:.1f} | {rest} |", flush=True)


if __name__ == "__main__":
    main()
