"""Code in a notebook or a component is code, for `check`, the hook and learning."""

import json
from difflib import unified_diff
from pathlib import Path

import pytest

from rulewheel.checks.checker import find_findings
from rulewheel.learning.splitting.embedded_changes import change_in_scope
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel_app.checking.excerpts import excerpts_of, scan_excerpts
from tests.app.checking.checks import NO_PRINT, pattern, phrase
from tests.app.hooks.agents import Agent, corrections, rule, stored, utcnow_rule
from tests.support.cli import Cli
from tests.support.repository import Repository

NO_LOG = pattern("console.log($X)", language="javascript")
VUE = """<template>
  <p>console.log(1)</p>
  <!-- <script>console.log(2)</script> -->
</template>
<script lang="ts" generic="T extends Map<a, b>">
const a: number = 1; console.log(a)
</script>
<script setup lang="ts">
// console.log(3)
console.log("é")
</script>
"""


def notebook(*cells: str, kernel: str = "python", indent: int | None = 1) -> str:
    """A cell that starts with `# ` is Markdown."""
    output = {"output_type": "stream", "text": ["print(0)\n", "datetime.utcnow()\n"]}
    listed = [
        {"cell_type": "markdown" if cell.startswith("# ") else "code", "id": f"c{number}"}
        | {"outputs": [output], "source": cell.splitlines(True)}
        for number, cell in enumerate(cells)
    ]
    metadata = {"kernelspec": {"language": kernel}}
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4}, indent=indent)


def flagged(check, path: str, text: str, earlier: str | None = None) -> list[str]:
    """As the file spells each."""
    lines, found = text.split("\n"), find_findings([check], path, text, earlier)
    return [lines[f.line - 1][f.column - 1 : f.end_column - 1] for f in found if not f.suppressed]


@pytest.fixture
def agent(repo: Repository, tmp_path: Path) -> Agent:
    return Agent(Cli(tmp_path / "home", repo.path))


@pytest.mark.parametrize("indent", [1, None])
def test_only_a_notebooks_code_is_flagged_and_at_its_place(indent):
    text = notebook(
        "# print(1)",
        '%matplotlib inline\n!echo print(2)\nif a:\n    x = !ls\n    print("é😀")',
        "%%bash\nprint(3)",
        "%%time\n%time print(4)\nprint(5)  # rulewheel: ignore",
        indent=indent,
    )
    spelled = json.dumps('print("é😀")')[1:-1]
    assert flagged(NO_PRINT, "a.ipynb", text) == [spelled, "print(4)"]
    assert flagged(phrase("print(0)"), "a.ipynb", text) == []
    assert flagged(phrase("echo"), "a.ipynb", text) == ["echo"]
    assert flagged(NO_PRINT, "r.ipynb", notebook("print(1)", kernel="R", indent=indent)) == []
    assert flagged(NO_PRINT, "a.ipynb", notebook("a", "print(1)"), notebook("print(1)")) == []


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("A.vue", VUE, [6, 10]),
        ("A.svelte", "<script>\n\tconsole.log(a)\n</script>\n<p>console.log(b)</p>", [2]),
        ("B.vue", '<p title="<script>">{{ "<!--" }}</p>\n<script>\nconsole.log(a)</script>', [3]),
        ("B.svelte", "<textarea on:input={() => a} />\n<script>console.log(a)</script>", [2]),
        ("a.astro", "---\nconsole.log(a)\n---\n<script>console.log(b)</script>", [2, 4]),
        (
            "a.html",
            '<script type="text/x">console.log(a)</script>\n<SCRIPT>console.log(b)',
            [2],
        ),
    ],
)
def test_a_components_scripts_are_flagged_at_their_lines(path, text, lines):
    assert [finding.line for finding in find_findings([NO_LOG], path, text)] == lines


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ('x = ("a %s"\n  %name, print(1))', 1),
        ('x = """\n!it is %d""" % print(1)', 1),
        ("x = '('  # (\n!echo print(1)", 0),
        ("%timeit -n 3 -r2 print(1)", 1),
        ("%%writefile a.py\nprint(1)", 1),
        ("%%writefile a.txt\nprint(1)", 0),
        ("%sql\nselect print(1)", 0),
    ],
)
def test_magics_are_told_from_python(cell, count):
    assert flagged(NO_PRINT, "a.ipynb", notebook(cell, kernel="Python 3")) == ["print(1)"] * count


def test_a_hunk_is_checked_though_it_shows_nothing_around_its_code():
    diff = "--- a/A.vue\n+++ b/A.vue\n@@ -7,1 +7,2 @@\n+console.log(a)\n </script>\n"
    diff += '--- a/a.ipynb\n+++ b/a.ipynb\n@@ -7,1 +7,2 @@\n     "a = 1\\n",\n+    "print(a)"\n'
    diff += '@@ -20,0 +21,1 @@\n+      "print(an_output)"\n'
    found = scan_excerpts([NO_LOG, NO_PRINT], excerpts_of(diff)).findings
    assert [(each.path, each.line) for each in found] == [("A.vue", 7), ("a.ipynb", 8)]


def test_a_fix_changes_only_its_code_and_a_scope_for_python_covers_notebooks(agent, repo):
    shape = {
        "language": "typescript",
        "rule": {"pattern": "console.log($X)"},
        "fix": "console.warn($X)",
    }
    no_log = rule("no-log", {"kind": "code", "rules": [shape]}, graduated=True)
    agent.follows(utcnow_rule(graduated=True, scope=["**/*.py"]), no_log)
    cells = "from datetime import UTC, datetime", '%ls\nprint("é", datetime.utcnow())\n'
    repo.stage({"a.ipynb": notebook(*cells), "A.vue": VUE})

    said = agent.cli.run("check", "--staged").stdout
    assert "cell 2, line 2: Follow no-utcnow" in said
    assert "3 fixable" in said
    assert "3 fixed" in (said := agent.cli.run("check", "--fix").stdout), said

    fixed = notebook(cells[0], cells[1].replace("utcnow()", "now(UTC)"))
    assert (repo.path / "a.ipynb").read_text() == fixed
    fixed = VUE.replace("console.log(a", "console.warn(a").replace(
        'console.log("', 'console.warn("'
    )
    assert (repo.path / "A.vue").read_text() == fixed


def test_a_fix_moves_no_line_to_another_cell_and_puts_no_import_in_a_written_file(agent, repo):
    fixing = utcnow_rule(graduated=True)
    fixing["check"]["rules"][0]["imports"] = ["from datetime import UTC"]
    agent.follows(fixing)
    top, use = "from datetime import datetime\n", "x = datetime.utcnow()"
    writing = notebook(f"%%writefile m.py\n{top}", top + use)
    repo.write({"a.ipynb": notebook(top, top + use), "b.ipynb": writing})

    agent.cli.run("check", "--fix")

    fixed = notebook(top.replace("\n", ", UTC\n"), f"{top}x = datetime.now(UTC)")
    assert (repo.path / "a.ipynb").read_text() == fixed
    assert (repo.path / "b.ipynb").read_text() == writing


def test_a_finding_is_called_fixable_only_if_the_fix_would_be_made(agent, repo):
    agent.follows(utcnow_rule(graduated=True))
    code = "from datetime import %sdatetime\nx = datetime.utcnow()\n"
    repo.write({"bound.py": code % "UTC, ", "unbound.py": code % ""})
    found = agent.cli.run("check", "--json").json["findings"]
    assert {f["path"]: f["fixable"] for f in found} == {"bound.py": True, "unbound.py": False}


def test_the_hook_checks_each_tool_and_hears_a_correction_in_a_notebook(agent, repo):
    agent.follows(utcnow_rule(graduated=True))
    wrong, file = "x = datetime.utcnow()", str(repo.path / "a.ipynb")
    assert agent.writes("a.ipynb", notebook(wrong)).decision == "deny"
    assert agent.writes("a.ipynb", notebook("# Notes", "x = yaml.load(p)")).decision == ""
    assert agent.edits("a.ipynb", "yaml.load(p)", "datetime.utcnow()").decision == "deny"

    def edit(**given: str) -> str:
        return agent.tries("NotebookEdit", notebook_path=file, new_source=wrong, **given).reason

    assert "(cell 2, line 1)" in edit(cell_id="c1")
    assert "(cell 2, line 1)" in edit(cell_id="cell-0", edit_mode="insert", cell_type="code")
    assert edit(cell_id="c0") == edit(cell_id="c1", edit_mode="delete") == ""

    agent.stops()
    repo.write({"a.ipynb": notebook("# Notes", "x = yaml.safe_load(p)")})
    agent.hears("go on")
    assert [each.content.after for each in corrections(agent.cli)] == ["x = yaml.safe_load(p)"]
    assert not list(agent.cli.home.rglob("errors.jsonl"))


def test_corrections_in_notebooks_and_components_become_checks(agent, repo):
    def component(code: str) -> str:
        return f"<template><p/></template>\n<script>\n{code}\n</script>\n"

    rows = [
        {"path": f"{name}.{kind}", "before": host(old % name), "after": host(new % name)}
        for name in ("cart", "user", "bill")
        for kind, host, old, new in (
            ("ipynb", notebook, "a = yaml.load(%s)", "a = yaml.safe_load(%s)"),
            ("vue", component, "console.log(%s)", "logger.info(%s)"),
        )
    ]
    agent.cli.ingest(rows)
    repo.write({"n.ipynb": notebook("f(yaml.load(z))"), "n.vue": component("console.log(z)")})
    repo.write({"n.py": "yaml.load(q)\n"})
    assert {f["path"] for f in agent.cli.findings("--pending")} == {"n.ipynb", "n.vue", "n.py"}


def test_git_history_teaches_a_notebooks_code_and_keeps_none_of_its_outputs(agent, repo):
    repo.commit_as_agent({"a.ipynb": notebook("a = 1\nb = yaml.load(p)\nc = 3")})
    repo.commit({"a.ipynb": notebook("a = 1\nb = yaml.safe_load(p)\nc = 3")})

    agent.cli.ok("import", "git")

    journal = agent.cli.ok("export").stdout
    assert "b = yaml.safe_load(p)" in journal
    assert "output_type" not in journal


def test_a_notebooks_outputs_are_stored_by_no_way_in(agent, repo):
    def run(code: str, output: str, indent: int = 1) -> str:
        return notebook(code, indent=indent).replace("print(0)", f"patient {output}")

    agent.follows(utcnow_rule())
    repo.commit_as_agent({"a.ipynb": run("a = 1", "Ann")})
    repo.commit({"a.ipynb": run("a = 1", "Bob")})
    assert "0 corrections added" in agent.cli.ok("import", "git").stdout
    repo.stage({"a.ipynb": run("a = staged(1)", "Cy")})
    agent.cli.ok("check", "--staged")
    rows = [{"path": "a.ipynb", "before": run("a", "Di"), "after": run("a", "Ed")}]
    for indent in (1, 2):
        old, new = (run(code, code.upper(), indent).splitlines(True) for code in ("f()", "g(2)"))
        diff = "".join(unified_diff(old, new, "a/a.ipynb", "b/a.ipynb", n=indent * 2))
        rows.append({"original_diff": "", "corrected_diff": diff})
    agent.cli.ingest(rows)

    journal = agent.cli.ok("export").stdout
    assert "staged(1)" in journal
    assert "g(2)" in journal
    assert b"patient" not in stored(agent.cli)


def test_a_notebook_full_of_plots_is_checked_and_learned_from(agent, repo):
    def plotted(code: str) -> str:
        return notebook(code).replace("print(0)", "A" * MAX_CHECKED_FILE_BYTES)

    agent.follows(utcnow_rule(graduated=True))
    repo.commit_as_agent({"a.ipynb": plotted("b = yaml.load(p)")})
    repo.commit({"a.ipynb": plotted("b = yaml.safe_load(p)")})
    assert "1 correction added" in agent.cli.ok("import", "git").stdout
    assert agent.edits("a.ipynb", "yaml.safe_load(p)", "datetime.utcnow()").decision == "deny"
    repo.stage({"a.ipynb": plotted("b = datetime.utcnow()")})
    assert len(agent.cli.run("check", "--staged", "--json").json["findings"]) == 1


def test_a_scope_holds_a_components_correction_as_it_holds_the_component():
    assert change_in_scope(("src/*.vue",), "src/App.vue.ts")
    assert not change_in_scope(("*.py", "!*.ipynb"), "a.ipynb.py")
