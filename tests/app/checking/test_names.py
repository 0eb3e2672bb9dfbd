"""A fix never leaves a name with nothing to refer to."""

from dataclasses import replace

import pytest

from rulewheel.checks.checker import find_findings
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.syntax.languages import language_of
from rulewheel_app.checking.scan import scan
from rulewheel_app.checking.targets import path_targets
from tests.app.checking.checks import NO_PRINT, pattern, phrase

JAVA = "{}class A {{ {} void f() {{ show(1); }} }}\n"
GO = "package a\n{}\nfunc f() {{\n\tshow(1)\n}}\n"


def fixed(tmp_path, name, text, *checks):
    (tmp_path / name).write_text(text)
    result = scan(checks, path_targets([name], tmp_path), fix=True)
    return (tmp_path / name).read_text(), [each.reason for each in result.unfixed]


@pytest.mark.parametrize(
    ("name", "text", "is_bound"),
    [
        ("a.py", "show(1)\n", False),
        ("a.py", "log = make()\nshow(1)\n", True),
        ("a.py", "show(1)\nlog = make()\n", False),
        ("a.py", "def f():\n    show(1)\nlog = make()\n", True),
        ("a.py", "def f(log: Log):\n    show(1)\n", True),
        ("a.py", "def f(x=log):\n    show(1)\n", False),
        ("a.py", "def g():\n    log = 1\ndef f():\n    show(1)\n", False),
        ("a.py", "def g():\n    global log\n    log = 1\ndef f():\n    show(1)\n", True),
        ("a.py", "class A:\n    log = 1\n    def f(self):\n        show(1)\n", False),
        ("a.py", "self.log = f(log=1)  # log\nshow('log')\n", False),
        ("a.py", "from app import a, log\nshow(1)\n", True),
        ("a.py", "import logging as log\nshow(1)\n", True),
        ("a.py", "from log import a\nimport app.log, log as b\nshow(1)\n", False),
        ("a.py", "if TYPE_CHECKING:\n    import log\nshow(1)\n", False),
        ("a.py", "with make() as log:\n    show(1)\n", True),
        ("a.py", "with make() as (a, log):\n    show(1)\n", True),
        ("a.py", "for a, log in pairs:\n    show(1)\n", True),
        ("a.py", "[show(1) for log in logs]\n", True),
        ("a.py", "[log for log in logs]\nshow(1)\n", False),
        ("a.py", "from app import *\nlog.debug(0)\nshow(1)\n", True),
        ("a.js", "console.log(0);\nshow(1);\n", False),
        ("a.js", "const { log } = require('a');\nshow(1);\n", True),
        ("a.js", "if (a) { const log = 1; }\nshow(1);\n", False),
        ("a.js", "const f = (log) => show(1);\n", True),
        ("a.js", "const f = log => show(1);\n", True),
        ("a.js", "const f = (log) => 1;\nshow(1);\n", False),
        ("a.ts", "import log from 'a';\nshow(1);\n", True),
        ("a.ts", "import { log as b } from 'log';\nshow(1);\n", False),
        ("a.tsx", "function f(log: Log) { return <p>{show(1)}</p>; }\n", True),
        ("a.go", GO.format(""), False),
        ("a.go", GO.format('import "example.com/log"'), True),
        ("a.go", GO.format("var log = New()"), True),
        ("A.java", JAVA.format("", ""), False),
        ("A.java", JAVA.format("", "static Logger log = get();"), True),
        ("A.java", JAVA.format("@Slf4j ", "void g() { log.warn(0); }"), True),
        ("a.rs", "fn f() { show(1); }\n", False),
        ("a.rs", "fn f(log: &Log) { show(1); }\n", True),
        ("a.kt", "fun f() { show(1) }\n", False),
        ("a.kt", "val log = get()\nfun f() { show(1) }\n", True),
        ("a.cs", JAVA.format("", ""), False),
        ("a.cs", JAVA.format("", "ILog log;"), True),
        ("a.scala", "object A { def f() = show(1) }\n", False),
        ("a.scala", "object A { val log = get(); def f() = show(1) }\n", True),
        ("a.lua", "show(1)\n", False),
        ("a.lua", "local log = require('log')\nshow(1)\n", True),
        ("a.rb", "show(1)\n", True),
    ],
)
def test_a_fix_is_applied_and_offered_only_where_its_name_is_bound(tmp_path, name, text, is_bound):
    call = {"regex": r"^show\(.*\)$", "not": {"has": {"regex": r"^show\(", "stopBy": "end"}}}
    shape = SyntaxRule(language_of(name), call, fix="log.info(1)")
    check = replace(NO_PRINT, check=CodeCheck((shape,)))
    (finding,) = find_findings([check], name, text)
    after, reasons = fixed(tmp_path, name, text, check)
    assert (bool(finding.fix()), after != text) == (is_bound, is_bound)
    assert reasons == ([] if is_bound else ["a fix would leave `log` undefined"])


def test_a_fix_may_bring_its_own_import(tmp_path):
    imports = ("from datetime import datetime",)
    shape = SyntaxRule("python", {"pattern": "now()"}, fix="datetime.now(tz=UTC)", imports=imports)
    check = replace(NO_PRINT, check=CodeCheck((shape,)))
    after, _ = fixed(tmp_path, "a.py", "from datetime import UTC\nnow()\n", check)
    assert after == "from datetime import UTC, datetime\ndatetime.now(tz=UTC)\n"


def test_the_other_fixes_of_a_file_are_still_applied(tmp_path):
    text = "def f(log):\n    print(1)\ndef g():\n    print(2)\n"
    after, _ = fixed(tmp_path, "a.py", text, pattern("print($A)", "log.info($A)"))
    assert after == text.replace("print(1)", "log.info(1)")


def test_an_import_goes_only_together_with_its_uses(tmp_path):
    text = "import pickle\npickle.loads(b'')\n"
    assert fixed(tmp_path, "a.py", text, pattern("import pickle", "import json"))[0] == text
    renamed = text.replace("pickle", "json")
    assert fixed(tmp_path, "a.py", text, phrase("pickle", "json")) == (renamed, [])


def test_go_is_not_left_with_an_import_that_it_does_not_use(tmp_path):
    text = 'package a\nimport "fmt"\nfunc f() {\n\tfmt.Println(1)\n}\n'
    after, reasons = fixed(tmp_path, "a.go", text, phrase("fmt.Println", "println"))
    assert (after, reasons) == (text, ["a fix would leave `fmt` imported, unused"])
