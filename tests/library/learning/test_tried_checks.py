"""A check is tried on its examples and on the repository before it is offered."""

import json
import subprocess

import pytest

from tests.support.repository import Repository
from tests.support.samples import MISTAKE, change, utcnows

TABLES = ("users", "orders", "items")


def flagged(cli, code):
    cli.write({"new.py": code})
    return [finding["line"] for finding in cli.findings("new.py", "--pending")]


def test_parameterised_queries_give_a_check_about_execute(cli):
    wrong, right = (
        'cur.execute(f"SELECT * FROM {} WHERE id = {{uid}}")',
        'cur.execute("SELECT * FROM {} WHERE id = %s", (uid,))',
    )
    cli.ingest(change("sql", n, wrong.format(t), right.format(t)) for n, t in enumerate(TABLES))
    assert flagged(cli, 'print(f"{a}")\ncur.execute(f"DROP {a}")\ncur.execute("COMMIT")\n') == [2]


@pytest.mark.parametrize("callees", [["smtp.open"] * 3, ["smtp.open", "connect", "Mailer"]])
@pytest.mark.parametrize("right", ['os.environ["SMTP_PASSWORD"]', "GREETING"])
def test_different_strings_never_give_a_check_for_any_string(cli, callees, right):
    rows = [
        change("mail", n, f'{callee}("{text}")', f"{callee}({right})")
        for n, (callee, text) in enumerate(zip(callees, TABLES, strict=True))
    ]
    cli.ingest(rows)
    assert cli.only("proposals")
    assert flagged(cli, 'a = "b"\nprint("hello")\nlog.info("c")\n') == []


def test_the_preview_counts_hits_in_the_repository_or_says_that_it_searched_none(cli):
    cli = cli.using(project="shop")
    cli.ingest(utcnows())
    show = "proposals", "show", cli.only("proposals")["id"]
    assert "none of its files was searched" in cli.ok(*show).stdout
    Repository(cli.folder).commit({"a.py": MISTAKE * 2, "b.py": "b = 1\n", "c.md": MISTAKE})
    assert "2 hits in 1 of 2 files that it applies to, such as a.py:3" in cli.ok(*show).stdout


def common_code(cli):
    line = "cur.execute(f'SELECT {a}')\n"
    Repository(cli.folder).commit({f"app/q{number}.py": line * 3 for number in range(10)})


def queries():
    wrong, right = 'cur.execute(f"{} {{a}}")', 'cur.execute("{} ?", (a,))'
    return [change("sql", n, wrong.format(t), right.format(t)) for n, t in enumerate(TABLES)]


def test_a_learned_check_that_flags_most_of_the_repository_is_not_offered(cli):
    common_code(cli)
    cli.ingest(queries())
    check = cli.only("proposals")["check"]
    assert (check["kind"], "30 hits in 10 of 10 files" in check["reason"]) == ("guidance", True)


def test_one_that_was_drafted_away_from_the_repository_cannot_be_approved_in_it(cli):
    cli = cli.using(project="shop")
    cli.ingest(queries())
    common_code(cli)
    id_ = cli.only("proposals")["id"]
    assert "cannot be approved as it is" in cli.ok("proposals", "show", id_).stdout
    assert "flags most of the code" in cli.run("proposals", "approve", id_).stderr
    cli.ok("proposals", "edit", id_, "--guidance")
    assert cli.approve(id_)


def test_a_migration_is_offered_however_much_is_left_to_move(cli):
    Repository(cli.folder).commit({f"app/q{number}.py": MISTAKE * 3 for number in range(10)})
    cli.learn(utcnows())
    assert len(cli.findings()) == 30


BAD_CHECKS = [
    (["--pattern", "datetime.utcnow("], "not whole python code"),
    (["--pattern", "datetime.utcnow()", "--fix", "datetime.now($TZ)"], "$TZ"),
    (["--pattern", "datetime.today()"], "misses its own example"),
    (["--pattern", 'connect(password="changeme")'], "looks like a secret"),
    (["--pattern", "$A"], "names nothing in particular"),
    (["--pattern", "$F($$$ARGS)"], "names nothing in particular"),
]


@pytest.mark.parametrize(("options", "cause"), BAD_CHECKS)
def test_an_unsound_check_is_refused_with_its_cause_by_every_command(cli, options, cause):
    example = "--wrong", "datetime.utcnow()", "--right", "datetime.now(UTC)"
    refusals = [cli.run("rules", "add", "No.", "--language", "python", *options, *example)]
    cli.ingest(utcnows())
    proposal = cli.only("proposals")
    refusals.append(cli.run("proposals", "edit", proposal["id"], *options))
    refusals.append(
        cli.run("rules", "edit", cli.approve(proposal["id"]), "--reason", "r", *options)
    )
    assert [(one.code, cause in one.stderr) for one in refusals] == [(1, True)] * 3
    assert cli.only("rules")["check"] == proposal["check"]


def test_a_type_that_a_pattern_cannot_name_is_refused_by_its_example(cli):
    check = "--language", "typescript", "--pattern", "any"
    refusal = cli.run("rules", "add", "No.", *check, "--wrong", "let a: any", "--right", "let a: B")
    assert "misses its own example: `let a: any`" in refusal.stderr


@pytest.mark.parametrize(
    ("language", "pattern"),
    [
        ("python", "except:"),
        ("python", "if $A == None: $$$B"),
        ("python", "$A = $A"),
        ("python", "from $M import *"),
        ("python", "@$A.route($$$B)"),
        ("javascript", "function $F($$$) { $$$ }"),
        ("javascript", "$A == $B"),
        ("typescript", "$A as any"),
        ("tsx", "<Button $$$P />"),
        ("go", "fmt.Println($$$A)"),
        ("go", "if err != nil { $$$ }"),
        ("rust", "$A.unwrap()"),
        ("java", "System.out.println($A)"),
        ("ruby", "puts $A"),
        ("php", "var_dump($A)"),
        ("c", "strcpy($A, $B)"),
        ("csharp", "Console.WriteLine($A)"),
        ("css", "color: red"),
    ],
)
def test_a_sound_pattern_needs_no_example(cli, language, pattern):
    assert cli.run("rules", "add", "No.", "--language", language, "--pattern", pattern).code == 0


@pytest.mark.parametrize(
    "scope",
    ["./app/**", "app/**, lib/**", "lib/** app/**", "{app,lib}/", "./app", '["app/**", "lib/**"]'],
)
def test_a_scope_is_read_as_it_was_meant(cli, scope):
    cli.ingest(utcnows())
    id_ = cli.only("proposals")["id"]
    assert "catches 3 of 3" in cli.ok("proposals", "edit", id_, "--scope", scope).stdout
    cli.write(
        {"app/a.py": MISTAKE, "web/app/a.py": MISTAKE}
        if "./" in scope
        else {"app/a.py": MISTAKE, "web/a.py": MISTAKE}
    )
    assert [finding["path"] for finding in cli.findings("--pending")] == ["app/a.py"]


@pytest.mark.parametrize("scope", ["None", "../app/**", "C:\\shop\\app", "ap/**", "app\\**"])
def test_a_scope_that_can_hold_nothing_is_refused(cli, scope):
    Repository(cli.folder).commit({"app/a.py": MISTAKE})
    cli.ingest(utcnows())
    refusal = cli.run("proposals", "edit", cli.only("proposals")["id"], "--scope", scope)
    assert (refusal.code, f"the scope `{scope}`" in refusal.stderr) == (1, True)


def test_the_back_test_honours_the_scope(cli):
    cli.ingest(utcnows())
    edit = "proposals", "edit", cli.only("proposals")["id"], "--scope"
    assert "catches 1 of 3" in cli.ok(*edit, "app/utcnow_0.py").stdout
    assert "catches 0 of 3" in cli.ok(*edit, "lib/**").stdout


def test_an_exclusion_is_added_to_the_scope_that_a_rule_has(cli):
    id_ = cli.learn(utcnows())
    cli.ok("rules", "edit", id_, "--reason", "r", "--scope", "app/**")
    said = cli.ok("rules", "edit", id_, "--reason", "r", "--scope", "!app/cli.py").stderr
    assert "Its scope is app/** !app/cli.py" in said
    cli.write(dict.fromkeys(["app/a.py", "app/cli.py", "lib/a.py"], MISTAKE))
    assert [finding["path"] for finding in cli.findings()] == ["app/a.py"]


@pytest.mark.parametrize(
    ("scope", "inside", "outside"),
    [
        ("web/**/*.{ts,tsx}", ["web/a.ts", "web/b/c.tsx"], ["web/a.js", "a.ts"]),
        ("app/[id]/**", ["app/[id]/page.ts"], ["app/i/page.ts", "app/(id)/page.ts"]),
        ("app/[...slug]/", ["app/[...slug]/page.ts"], ["app/s/page.ts"]),
        ("pages/[id].ts", ["pages/[id].ts"], ["pages/a.ts"]),
        ("app.v2", ["app.v2/a.ts", "lib/app.v2/b/a.ts"], ["app/a.ts"]),
        ("v[0-9]/**", ["v1/a.ts"], ["va/a.ts"]),
    ],
)
def test_a_scope_matches_alike_in_check_and_in_the_scanner(cli, scope, inside, outside):
    repository = Repository(cli.folder)
    check = "--language", "typescript", "--pattern", "eval($A)"
    cli.approve(cli.ok("rules", "add", "No.", *check, "--scope", scope, "--json").json["id"])
    repository.commit(dict.fromkeys(inside + outside, "eval(a);\n"))
    scan = ["ast-grep", "scan", "--json", "-c", ".rulewheel/ast-grep/sgconfig.yml"]
    scanned = json.loads(subprocess.run(scan, cwd=cli.folder, capture_output=True).stdout)
    assert sorted(finding["path"] for finding in cli.findings()) == sorted(inside)
    assert sorted(match["file"] for match in scanned) == sorted(inside)
