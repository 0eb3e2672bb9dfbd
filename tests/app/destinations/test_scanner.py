import json
import subprocess
import sys
from pathlib import Path

from rulewheel.checks.fixes.make_fix import RUN_START
from tests.app.destinations.team import NO_PRINT, code_check
from tests.support.samples import MISTAKE, utcnows


def ast_grep(mine, *arguments):
    program = Path(sys.executable).with_name("ast-grep")
    command = [program, *arguments, "--config", ".rulewheel/ast-grep/sgconfig.yml"]
    return subprocess.run(command, cwd=mine.top, capture_output=True, text=True)


def scanned(mine):
    done = ast_grep(mine, "scan", "--json")
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_ast_grep_finds_what_check_finds_and_passes_the_examples(mine):
    mine.cli.learn(utcnows())
    scopes = "--scope", "src/", "--scope", "!cli.py"
    mine.add(*NO_PRINT, *scopes, "--wrong", "print(x)", "--right", "log(x)")
    mine.add("No alert.", "--language", "javascript", "--pattern", "alert($A)")
    mine.add("Say userId.", "--literal", "user_id", "--wrong", "user_id", "--right", "userId")
    command = "--command", "npm ci", "--fix", "npm ci --quiet"
    mine.add("Be quiet.", *command, "--wrong", "npm ci", "--right", "npm ci --quiet")
    mine.cli.write(
        {
            "app/new.py": MISTAKE + "print(stamp)\n",
            "src/deep/job.py": "print(1)\n# user_id\nx = user_id\n",
            "src/cli.py": "print(1)\n",
            "web/page.tsx": "alert(<p />)\n",
            "build.sh": "echo 'npm ci'\ncd web && CI=1 npm ci\nnpm ci --quiet\npnpm ci\n",
        }
    )
    ours = sorted((found["path"], found["line"]) for found in mine.cli.findings())
    assert len(ours) == 5
    assert sorted((m["file"], m["range"]["start"]["line"] + 1) for m in scanned(mine)) == ours
    tested = ast_grep(mine, "test", "--skip-snapshot-tests")
    assert tested.returncode == 0, tested.stdout
    assert all(f"PASS {slug}" in tested.stdout for slug in ("log-do-not", "be-quiet", "say-userid"))


def test_a_pattern_that_is_no_whole_code_gets_its_kind_from_the_examples(mine):
    example = "--wrong", 'println!("a");', "--right", 'info!("a");'
    mine.add("Log.", "--language", "rust", "--pattern", "println!$A", *example)
    mine.cli.write({"main.rs": 'fn main() { println!("{}", 1); }\n'})
    assert [match["text"] for match in scanned(mine)] == ['println!("{}", 1)']


def test_a_rule_that_blocks_fails_the_scan_and_its_fix_applies(mine):
    check = code_check("python", {"pattern": "eval($A)"}, fix="parse($A)")
    mine.inherit({"statement": "No eval.", "check": check, "shadow": False, "blocks": True})
    mine.cli.ok("sync")
    mine.cli.write({"app.py": "eval(text)\n"})
    assert ast_grep(mine, "scan").returncode == 1
    ast_grep(mine, "scan", "--update-all")
    assert mine.text("app.py") == "parse(text)\n"


def test_no_rule_stops_the_scan_or_breaks_out_of_its_yaml(mine):
    statement = "Not $HOME: '\"\n---\nid: mine\u2028# {a} 😀"
    checks = [
        code_check("python", {"pattern": "1e3"}, fix="$UNKNOWN"),
        code_check("python", {"pattern": "log('$B said')"}, fix="say($B)"),
        code_check("python", {"pattern": "get_$B()"}, fix="$B"),
        code_check("python", {"pattern": {"context": "foo(a b", "selector": "ERROR"}}),
        code_check("python", {"regex": "anything"}),
        code_check("python", {"pattern": "$A"}),
        code_check("typescript", {"kind": "type_annotation"}),
        {"kind": "command", "command": "g++ -o#(", "rewrite": "clang++"},
        {"kind": "code", "phrases": [{"text": "a ("}, {"text": "todo", "within": "comment"}]},
    ]
    scope = ["*.py", "[", "{a", "[z-", "a**b", "***"]
    mine.inherit(*({"statement": statement, "check": c, "scope": scope} for c in checks))
    mine.cli.ok("sync")
    mine.cli.write({"app.py": "x = 1e3\n"})
    (match,) = scanned(mine)
    assert match["message"].replace("\u2060", "") == " ".join(statement.split())


def test_a_fix_of_several_statements_is_not_given_to_ast_grep(mine):
    shape = {"pattern": f"${RUN_START}.close()"}
    mine.inherit({"statement": "Use with.", "check": code_check("python", shape, fix="pass")})
    mine.cli.ok("sync")
    mine.cli.write({"app.py": "stream.close()\n"})
    assert [match.get("replacement") for match in scanned(mine)] == [None]
