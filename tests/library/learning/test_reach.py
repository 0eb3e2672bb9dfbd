"""How far a learned check reaches beyond its examples, and where it stops."""

import pytest

from tests.library.learning.lessons import file_of, rows_of


def flagged(cli, suffix, code):
    """The lines of the code that are flagged."""
    cli.write({f"new.{suffix}": (text := file_of(suffix, code))})
    return [text.split("\n")[f["line"] - 1].strip() for f in cli.findings(f"new.{suffix}")]


def fixed(cli, name, text):
    cli.write({name: text})
    cli.ok("check", "--fix", "--unsafe-fixes", name)
    return (cli.folder / name).read_text()


def rows_with_header(suffix, header, corrections, new_header=None):
    return [
        row | {"before": header + row["before"], "after": (new_header or header) + row["after"]}
        for row in rows_of(suffix, corrections)
    ]


def test_a_lesson_about_equality_also_flags_inequality_but_does_not_guess_its_fix(cli):
    cli.learn(rows_of("py", [(f"ok = {x} == None", f"ok = {x} is None") for x in "abc"]))

    assert flagged(cli, "py", "p = q != None\nr = s != 0") == ["p = q != None"]
    assert fixed(cli, "new.py", "p = q != None\n") == "p = q != None\n"


def test_a_variable_that_is_assigned_again_is_not_made_constant(cli):
    cli.learn(rows_of("js", [(f"let {x};", f"const {x};") for x in ("a = 1", "b = f()", "c = []")]))
    changing = "let n = 0;\nlet m = 0;\nif (go) { n += 2; m++; }\n"

    assert fixed(cli, "new.js", f"let k = 1;\n{changing}") == f"const k = 1;\n{changing}"


def test_dropping_unused_imports_teaches_to_flag_any_unused_import(cli):
    rest = "import sys\n\nprint(sys.argv)\n"
    rows = [{"path": f"{m}.py", "before": f"import {m}\n{rest}", "after": rest} for m in "abc"]
    cli.ingest(rows)
    proposal = cli.only("proposals")
    cli.approve(proposal["id"])
    cli.write({"new.py": "import re\nimport os\nfrom x.y import z as w\n\nos.re(w)\n"})

    assert proposal["statement"] == "Do not import a name that nothing uses."
    assert [finding["line"] for finding in cli.findings("new.py")] == [1]


def test_muting_unused_loop_variables_teaches_to_flag_only_unused_ones(cli):
    loop = "for {} in data:\n    tick()"
    cli.learn(rows_of("py", [(loop.format(x), loop.format(f"_{x}")) for x in ("i", "row", "key")]))

    code = "for a in data:\n    use(a)\nfor b, c in data:\n    use(c)\nfor _ in data:\n    tick()"
    assert flagged(cli, "py", code) == ["for b, c in data:"]


def test_a_renamed_declaration_is_flagged_and_never_fixed_without_its_uses(cli):
    code = "try {{ {0}(); }} catch ({1}) {{ report({1}); }}"
    steps = ("load", "save", "send")
    cli.learn(rows_of("js", [(code.format(s, "e"), code.format(s, "error")) for s in steps]))
    mistake = code.format("close", "e")

    assert flagged(cli, "js", f"{mistake}\nreport(e);") == [mistake]
    assert fixed(cli, "new.js", f"{mistake}\n") == f"{mistake}\n"


def test_a_fix_replaces_a_run_of_statements_unless_a_comment_would_be_lost(cli):
    values = (("a", "load()"), ("total", "1 + n"), ("row", "rows[0]"))
    cli.learn(rows_of("py", [(f"{x} = {v}\nreturn {x}", f"return {v}") for x, v in values]))
    commented = "def g():\n    y = pick(2)  # why\n    return y\n"

    result = fixed(cli, "new.py", f"def f():\n    x = pick(1)\n    return x\n{commented}")

    assert result == f"def f():\n    return pick(1)\n{commented}"


def test_a_fix_brings_an_import_that_every_corrected_file_already_had(cli):
    corrections = [(f"p = join({x})", f"p = Path({x})") for x in ("a", "b.c", "d()")]
    cli.learn(rows_with_header("py", "from pathlib import Path, PurePath\n", corrections))

    assert fixed(cli, "new.py", "q = join(r)\n") == "from pathlib import Path\nq = Path(r)\n"


@pytest.mark.parametrize(
    "declared", ["", 'var a = 1, util = require("node:util")\n', 'import * as util from "u";\n']
)
def test_a_require_belongs_to_the_edit_that_needs_it_and_is_never_doubled(cli, declared):
    require = 'const util = require("util");\n'
    corrections = [(f"use(dump({x}));", f"use(util.inspect({x}));") for x in ("a", "b.c", "d()")]
    cli.learn(rows_with_header("js", "", corrections, require))

    result = fixed(cli, "new.js", f"{declared}dump(z);\n")

    assert result == f"{declared or require}util.inspect(z);\n"


def test_a_lesson_about_prefixed_strings_leaves_plain_ones_alone(cli):
    wrong, right = 'raise Bad(f"{{{0}}}")', 'msg = f"{{{0}}}"\nraise Bad(msg)'
    cli.learn(rows_of("py", [(wrong.format(x), right.format(x)) for x in "abc"]))

    assert flagged(cli, "py", 'raise Bad(f"{z}")\nraise Bad("z")') == ['raise Bad(f"{z}")']


def test_a_required_module_is_named_in_the_statement_and_kept_in_the_check(cli):
    corrections = [(f"var {x} = express.createServer();", f"var {x} = express();") for x in "abc"]
    cli.ingest(rows_with_header("js", "var express = require('../');\n", corrections))
    proposal = cli.only("proposals")
    cli.approve(proposal["id"])

    assert proposal["statement"] == "Use `express()` instead of `express.createServer()`."
    assert flagged(cli, "js", "http.createServer();") == []


@pytest.mark.parametrize(
    ("wrong", "right", "statement"),
    [
        ("res.send({});", "res.end({});", "Use `res.end(...)` instead of `res.send(...)`."),
        (
            "{0}.push({0}1);\n{0}.push({0}2);",
            "{0}.push({0}1, {0}2);",
            "Use `x.push(y, z)` instead of `x.push(y); x.push(z)`.",
        ),
    ],
)
def test_a_statement_keeps_the_names_and_the_lists_that_tell_the_story(
    cli, wrong, right, statement
):
    header = "function serve(res) { use(res); }\n"
    cli.ingest(rows_with_header("js", header, [(wrong.format(x), right.format(x)) for x in "abc"]))

    assert cli.only("proposals")["statement"] == statement


def test_a_var_that_only_hoisting_makes_legal_is_left_for_a_person(cli):
    cli.learn(rows_of("js", [(f"var {x};", f"let {x};") for x in ("a = 1", "b = f()", "c = []")]))
    hoisted = "var m = 1;\nvar m = 2;\nif (m) { var n = 1; }\nuse(n);\n"

    assert fixed(cli, "new.js", f"var k = 1;\n{hoisted}") == f"let k = 1;\n{hoisted}"


def test_an_object_is_not_made_the_bare_body_of_an_arrow_function(cli):
    bodies = (("a", "a.id"), ("b", "f(b)"), ("c", "!c"))
    cli.learn(
        rows_of("js", [(f"use({x} => {{ return {v}; }});", f"use({x} => {v});") for x, v in bodies])
    )
    kept = "use(q => { return { id: q, n: 1 }; });\n"

    assert fixed(cli, "new.js", f"use(p => {{ return p; }});\n{kept}") == f"use(p => p);\n{kept}"
