"""What becomes a proposal, what becomes a check, and what does not."""

from tests.library.learning.lessons import rows_of
from tests.support.repository import Repository


def test_one_off_edits_of_the_same_sort_make_no_proposal(cli):
    numbers = [(f"wait({n})", f"wait({n + 17})") for n in (1, 2, 3)]
    swaps = [(f"{name}(a, b)", f"{name}(b, a)") for name in ("join", "pair", "link")]
    dropped = [(f"self.{name}(x)", "") for name in ("open", "flush", "reset")]
    cli.ingest(rows_of("py", numbers + swaps + dropped))

    assert cli.items("proposals") == []


def test_a_lesson_that_no_pattern_holds_becomes_guidance_and_says_why(cli):
    steps = ["b = data[0]", "total += 2", "del cache[key]"]
    corrections = [(step, f"{step}\naudit.record(data)") for step in steps]
    cli.ingest(rows_of("py", corrections))

    proposal = cli.only("proposals")
    assert proposal["statement"] == "Do not forget `audit.record(data)`."
    assert proposal["check"]["kind"] == "guidance"
    assert "Guidance only, with no check: " in cli.ok("proposals", "show", proposal["id"]).stdout


def test_code_that_people_left_alone_teaches_where_a_check_applies(cli):
    def file(name, method):
        handler = f"try:\n    {name}()\nexcept OSError:\n    log.{method}('{name} failed')\n"
        return f"if not {name}:\n    log.error('no {name}')\n{handler}"

    names = ["load", "save", "send", "open_all", "close_all", "parse", "render", "flush"]
    cli.learn(
        {"path": f"{name}.py", "before": file(name, "error"), "after": file(name, "exception")}
        for name in names
    )
    cli.write({"new.py": file("fetch", "error")})

    assert [finding["line"] for finding in cli.findings("new.py")] == [6]


def test_the_back_test_counts_hits_in_accepted_code(cli):
    corrections = [(f"a = {x} == None", f"a = {x} is None") for x in "xyz"]
    bystander = ("b = q == None\nc = r == None\nd = 1", "b = q == None\nc = r == None\nd = 2")
    cli.ingest(rows_of("py", [bystander, *corrections]))

    preview = cli.ok("proposals", "show", cli.only("proposals")["id"]).stdout

    assert "catches 3 of 3 originals, 0 of 3 corrected, 2 hits in 4 corrected files" in preview


def test_a_fix_that_would_regroup_or_lose_code_is_left_for_a_person(cli):
    cli.learn(rows_of("py", [(f"e = len({x}) == 0", f"e = not {x}") for x in ("a", "b.c", "d()")]))
    risky = "one = len(a or b) == 0\ntwo = len(  # why\n    c) == 0\n"
    cli.write({"new.py": f"{risky}three = len(d) == 0\n"})

    cli.ok("check", "--fix", "--unsafe-fixes", "new.py")

    assert (cli.folder / "new.py").read_text() == f"{risky}three = not d\n"


def test_a_fix_brings_its_import_once_and_keeps_the_indentation(cli):
    def row(name):
        before = f"def f():\n    try:\n        {name}()\n    except KeyError:\n        pass\n"
        body = f"    with contextlib.suppress(KeyError):\n        {name}()\n"
        after = f"import contextlib\n\ndef f():\n{body}"
        return {"path": f"{name}.py", "before": before, "after": after}

    cli.learn(map(row, "abc"))
    mistake = "    try:\n        x()\n        y()\n    except KeyError:\n        pass\n"
    cli.write({"new.py": f'"""Doc."""\nif ready:\n{mistake}{mistake}'})

    cli.ok("check", "--fix", "--unsafe-fixes", "new.py")

    fixed = "    with contextlib.suppress(KeyError):\n        x()\n        y()\n"
    expected = f'"""Doc."""\nimport contextlib\nif ready:\n{fixed}{fixed}'
    assert (cli.folder / "new.py").read_text() == expected


def test_ordinary_development_in_commits_makes_no_proposal_but_a_habit_does(cli):
    repository = Repository(cli.folder)
    source = "import os\n\n\ndef {0}(a):\n    return datetime.utcnow()\n"
    repository.commit({f"{name}.py": source.format(name) for name in "fgh"})
    for name in "fgh":
        grown = (
            source.format(name).replace("(a)", "(a, verbose)").replace("os\n", "os\nimport sys\n")
        )
        repository.commit({f"{name}.py": grown})
        repository.commit({f"{name}.py": grown.replace("utcnow()", "now(UTC)")})

    cli.ok("import", "git", "--all-authors")

    assert (
        cli.only("proposals")["statement"]
        == "Use `datetime.now(UTC)` instead of `datetime.utcnow()`."
    )


def test_a_fix_adds_its_name_to_an_import_from_the_same_module(cli):
    before = "from datetime import datetime\n\n{} = datetime.utcnow()\n"
    after = "from datetime import UTC, datetime\n\n{} = datetime.now(UTC)\n"
    cli.learn(
        {"path": f"{n}.py", "before": before.format(n), "after": after.format(n)} for n in "abc"
    )
    cli.write({"new.py": before.format("d")})

    cli.ok("check", "--fix", "--unsafe-fixes", "new.py")

    fixed = "from datetime import datetime, UTC\n\nd = datetime.now(UTC)\n"
    assert (cli.folder / "new.py").read_text() == fixed


def test_a_large_file_gets_the_same_safe_fixes_as_a_small_one(cli):
    cli.learn(rows_of("py", [(f"e = len({x}) == 0", f"e = not {x}") for x in ("a", "b.c", "d()")]))
    body = "def f{0}(a, b):\n    if {1}:\n        return len(a or b) == 0\n"
    cli.write({"big.py": "".join(body.format(n, "len(a) == 0") for n in range(400))})

    cli.ok("check", "--fix", "--unsafe-fixes", "big.py")

    assert (cli.folder / "big.py").read_text() == "".join(
        body.format(n, "not a") for n in range(400)
    )


def test_a_fix_never_deletes_the_only_body_of_an_unbraced_if(cli):
    cli.learn(rows_of("js", [(f"console.log({x});", "") for x in ("a", "b.c", "1, 2")]))
    kept = "if (x.debug)\n  console.log(x);\nsave(x);\n"
    cli.write({"new.js": f"{kept}console.log(y);\n"})

    cli.ok("check", "--fix", "--unsafe-fixes", "new.js")

    assert (cli.folder / "new.js").read_text() == kept
