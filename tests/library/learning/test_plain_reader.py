import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewheel.checks.conduct.episodes import breach_in
from rulewheel.domain.corrections import Directive
from rulewheel.learning.reading.plain_reader import checks_in
from rulewheel.learning.splitting.edits import split
from tests.support.samples import lines

EDIT = {"write": "src/a.py", "content": "x"}


def written(path):
    return {"write": path, "content": "x"}


@pytest.mark.parametrize(
    ("said", "stopped", "allowed"),
    [
        ("Never run `terraform apply`.", "terraform apply -auto-approve", "terraform plan"),
        ("- **NEVER** run `git stash` or `git clean`", "git clean -fd", "git status"),
        ("never force-push", "git push -f", "git push"),
        ("Don’t edit `db/schema.sql` by hand.", written("db/schema.sql"), written("db/a.sql")),
        ("leave public/ alone", written("public/a.css"), {"read": "public/a.css"}),
        ("Never commit `.env`", "git add .env", "git add a.py"),
        ("Ask before running `npm publish`", "npm publish", "npm pack"),
        ("Always get approval before pushing", "git push", "git commit -m x"),
        ("Don't pass `--no-verify` to `git commit`", "git commit --no-verify", "git commit"),
        ("Always pass `--locked` to `cargo build`", "cargo build", "cargo build --locked"),
        (
            "Always run ruff before you commit",
            ["ruff check", EDIT, "git commit -m x"],
            [EDIT, "ruff check", "git commit -m x"],
        ),
        (
            "Before pushing, run `make lint` and `make test`.",
            ["make lint", "git push"],
            ["make lint && make test", "git push"],
        ),
        ("Run `make ci` before you finish", [EDIT, "finish"], ["ls", "finish"]),
        ("After changing Python files, run `mypy`", [EDIT, "finish"], [written("a.md"), "finish"]),
    ],
)
def test_an_unmistakable_sentence_gives_a_check(said, stopped, allowed):
    ((_, check),) = checks_in(said)

    assert breach_in(check.conduct(), stopped)
    assert not breach_in(check.conduct(), allowed)


@pytest.mark.parametrize(
    "said",
    [
        "Never run `make clean` unless the cache is broken",
        "Never run `make clean`. It is fine in CI.",
        "Never run `make clean` in production",
        "Never run `make clean`, `make reset` in production",
        "On Windows, never run `make`",
        "Frontend: run `npm test` before you commit",
        "Never run `pytest` directly",
        "Don't edit `a.py` (except for its imports)",
        "don't run `make` yet",
        "Never commit, log or print a secret",
        "Never commit secrets",
        "Never use `any`",
        "Don't modify `UserService`",
        "Use `new.ts`, never `old.ts`",
        "Run the tests before you commit",
        "Run `make a` or `make b` before you commit",
        "Never run `deploy <target>`",
        "Don't forget to run `make`",
        "why do we never run `make`?",
        "never run `make`?",
    ],
)
def test_a_sentence_with_a_word_that_is_not_understood_gives_none(said):
    assert checks_in(said) == []


@pytest.mark.parametrize("under", ["When you release", "Bad examples", "On Windows"])
def test_a_heading_that_narrows_a_directive_leaves_it_to_a_reader(under):
    directive = Directive(text="Never run `make`", path="AGENTS.md", line=3, under=under)

    assert [edit.form for edit in split(directive)] == ["unread"]


@pytest.mark.parametrize("text", ["Never run `npm ci`", "Use `pnpm`, not `npm`."])
def test_a_directive_gives_its_rule_its_scope(text):
    (edit,) = split(Directive(text=text, path="web/AGENTS.md", line=1, scope=("web/**",)))

    assert (edit.taught.scope, edit.taught.check.runs) == (("web/**",), True)


WORDS = "never run edit use ` `` && `&&` , . : ( before you commit git / * or and after".split()


@given(st.text(min_size=1) | st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join))
def test_any_text_gives_only_checks_that_pass_their_episodes(text):
    for _, check in checks_in(text):
        check.require_sound(check, has_examples=False)


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("don't push to main", "guidance"),
        ("no any please", "guidance"),
        ("why is this here?", "guidance"),
        ("use yarn instead of npm for now", "guidance"),
        ("don't edit `uv.lock`", "forbid"),
    ],
)
def test_what_is_said_outright_is_always_proposed(cli, said, kind):
    assert len(cli.ok("correct", said, "--json").json["proposals"]) == 1
    assert cli.only("proposals")["check"]["kind"] == kind


def test_a_ban_in_a_chat_is_proposed_at_once_only_if_it_is_meant_to_last(cli):
    cli.ingest([{"text": "don't edit `a.py`"}, {"text": "never edit `b.py`"}])

    assert cli.only("proposals")["statement"] == "Never edit `b.py`."


def test_a_literal_spares_prose_and_the_body_of_its_replacement(cli):
    cli.ok("correct", "use safe_decode instead of decode")
    cli.approve(cli.only("proposals")["id"])
    code = "def safe_decode(b):\n    return b.decode()\n\n\ndef read(b):\n    return b.decode()\n"
    (cli.folder / "a.py").write_text(code)
    (cli.folder / "README.md").write_text("We decode the bytes.\n")

    findings = cli.run("check", "a.py", "README.md", "--json").json["findings"]

    assert [(one["path"], one["line"]) for one in findings] == [("a.py", 6)]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"path": "a.py", "before": "x == None\n", "after": "x is None\n"}, "made 3 times"),
        ({"text": "that belongs elsewhere"}, "`rulewheel learn`"),
    ],
)
def test_an_import_that_gives_no_proposal_says_why_and_what_to_do(cli, row, why):
    (cli.folder / "rows.jsonl").write_text(lines([row]))

    assert why in cli.ok("ingest", "rows.jsonl").stderr
    assert "Nothing was new" in cli.ok("ingest", "rows.jsonl").stderr
