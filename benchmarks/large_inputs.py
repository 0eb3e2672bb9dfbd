"""Awkward inputs of any size. Each case gives files and a command, for a size in its own unit."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from rulewheel import limits

KIB, MIB = 1024, 1024 * 1024
Files = dict[str, str]


@dataclass(frozen=True)
class Case:
    """`size` is the stated limit if it `is_limit`, and otherwise just large."""

    name: str
    size: int
    make: Callable[[int], tuple[Files, list[str]]]
    is_limit: bool = True


def filled(size: int, form: str) -> str:
    """`form`, again and again with another number for its `#`, up to `size` characters."""
    unit = len(form) + 5 * form.count("#")
    return "".join(form.replace("#", f"{n:06}") for n in range(size // unit))


def ingest(rows: Iterable[object]) -> tuple[Files, list[str]]:
    text = "".join(f"{json.dumps(row)}\n" for row in rows)
    return {"rows.jsonl": text}, ["ingest", "rows.jsonl"]


def change(name: str, path: str, sides: Callable[[int], tuple[str, str]]) -> Case:
    """Made in three files, so that a rule is drafted. Larger ones are trimmed, not refused."""

    def make(size: int) -> tuple[Files, list[str]]:
        before, after = sides(size)
        return ingest({"path": f"{n}{path}", "before": before, "after": after} for n in "abc")

    return Case(name, 440 * KIB, make, is_limit=False)


def swapped(form: str, old: str, new: str, around: str = "{}") -> Callable[[int], tuple[str, str]]:
    def sides(size: int) -> tuple[str, str]:
        before = around.replace("{}", filled(size // 2, form))
        return before, before.replace(old, new)

    return sides


def instructions(name: str, text: Callable[[int], str]) -> Case:
    command = ["import", "instructions"]
    return Case(name, 256 * KIB, lambda size: ({"AGENTS.md": text(size)}, command), False)


def check(name: str, size: int, fields: Callable[[int], dict[str, object]]) -> Case:
    def make(size: int) -> tuple[Files, list[str]]:
        usual = {"kind": "forbid", "action": {"run": "t0"}, "stops": ["t0"], "allows": ["ls"]}
        command = ["rules", "add", "Never.", "--check-file", "check.yaml"]
        return {"check.yaml": json.dumps(usual | fields(size))}, command

    return Case(name, size, make)


def rules(count: int) -> list[dict[str, object]]:
    return [
        {
            "statement": f"Use new{n} instead of old{n}.",
            "check": {"kind": "command", "command": f"old{n}", "rewrite": f"new{n}"},
        }
        for n in range(count)
    ]


def pack(count: int) -> tuple[Files, list[str]]:
    files = {f"../p/rules/r{n}.yaml": json.dumps(rule) for n, rule in enumerate(rules(count))}
    return files | {"../p/pack.yaml": "name: house"}, ["packs", "add", "../p"]


def personal(count: int) -> tuple[Files, list[str]]:
    text = json.dumps({"personal_rules": 1, "rules": rules(count)})
    return {"mine.yaml": text}, ["personal", "import", "mine.yaml"]


def diffs(size: int) -> tuple[Files, list[str]]:
    sides = (filled(size // 2, f"@@ -1#,1 +1#,1 @@\n-a(#)\n+{name}(#)\n") for name in "bc")
    return ingest([dict(zip(("original_diff", "corrected_diff"), sides, strict=True), path="a.py")])


def chat(size: int) -> tuple[Files, list[str]]:
    said = {"role": "user", "content": "no, use uv instead of pip\n" + filled(size, "at line # ")}
    row = {"type": "user", "message": said, "sessionId": "s", "timestamp": "2026-01-01T00:00:00Z"}
    return {"chat.jsonl": json.dumps(row) + "\n"}, ["import", "transcripts", "chat.jsonl"]


def large_row(size: int) -> tuple[Files, list[str]]:
    code = filled(size * 9 // 20, "def f#(a):\n    return g(a, #)\n")
    return ingest([{"path": "a.py", "before": f"{code}a(1)\n", "after": f"{code}b(1)\n"}])


def scope(count: int) -> tuple[Files, list[str]]:
    return {}, ["rules", "add", "Be brief.", *(f"--scope=a{n}/**/b/**/*.py" for n in range(count))]


def settings(size: int) -> tuple[Files, list[str]]:
    return {"rulewheel.yaml": "agents:\n" + filled(size - 8, "- bot-#\n")}, ["rules", "list"]


IN_LINES = change("Statements in lines, deleted", ".js", lambda n: (filled(n, "f(#);\n"), "g();"))
CASES = [
    IN_LINES,
    change("The same on one line", ".js", lambda n: (filled(n, "f(#); "), "g();")),
    change("One token of a long line", ".js", swapped("f(#); ", "f(000009)", "g(000009)")),
    change("Every statement of a long line", ".js", swapped("f(#); ", "f(", "g(")),
    change("Two lines in turn, of which one changes", ".py", swapped("a(1)\nb(2)\n", "b(", "c(")),
    replace(change("The same, 500 times", ".py", swapped("a(1)\nb(2)\n", "b(", "c(")), size=10_000),
    change("Every item of a list", ".py", swapped("a#, ", "a", "b", "x = [{}]\n")),
    change("A long string", ".py", swapped("word# ", "word", "term", "x = '{}'\n")),
    change("Many imports", ".py", swapped("import a#\n", "import a", "import b")),
    change("Deep calls", ".py", swapped("f(" * 60 + "a#" + ")" * 60 + "\n", "a", "b")),
    change("Comments", ".js", swapped("// old #\n", "old", "new")),
    change("A line of prose", ".txt", swapped("old # ", "old", "new")),
    Case("Two diffs of many hunks", 400 * KIB, diffs, is_limit=False),
    Case("A row", limits.MAX_ROW_BYTES, large_row),
    Case("A remark", limits.MAX_SPOKEN_CHARS, lambda n: ingest([{"text": filled(n, "no a#, ")}])),
    Case("A line of a chat", 15 * MIB, chat),
    instructions("A list of directives", lambda n: filled(n, "- Keep module # small and plain.\n")),
    instructions("A list of plain rules", lambda n: filled(n // 8, "- Never edit `a#.py`.\n")),
    instructions("One paragraph of them", lambda n: filled(n, "Never run `a#` [or *b. ")),
    check("Forms of a command", 200, lambda n: {"action": {"run": [f"t{i}" for i in range(n)]}}),
    check(
        "A regular expression",
        9900,
        lambda n: {"action": [{"run": "t0"}, {"branch": "a?" * (n // 2)}]},
    ),
    check(
        "Episodes' steps",
        50,
        lambda n: {"stops": [[f"echo {i} >> a"] * (n - 1) + ["t0"] for i in range(20)]},
    ),
    Case("Globs in a scope", limits.MAX_SCOPE_GLOBS, scope),
    Case("A pack's rules", 500, pack),
    Case("Personal rules", 1000, personal),
    Case("Settings", 256 * KIB, settings),
]
