import builtins
import re
import shutil
from dataclasses import replace

import pytest

from rulewheel_app.agents import hooked_agent
from tests.app.hooks.agents import NOW, UTCNOW, Agent, corrections, stored
from tests.support.samples import day


def changes(cli):
    edited = [c.content for c in corrections(cli) if not c.tentative]
    return [(each.path, each.before, each.after) for each in edited]


@pytest.mark.parametrize("event", ["UserPromptSubmit", "SessionStart", "Stop", "PreToolUse"])
def test_a_persons_change_to_the_agents_lines_is_one_correction(agent, cli, event):
    agent.writes("src/app.py", UTCNOW)

    cli.write({"src/app.py": NOW})
    agent.send(event, prompt="Next", tool_name="Bash", tool_input={"command": "ls"})
    agent.stops()

    assert changes(cli) == [("src/app.py", UTCNOW, NOW)]


def test_a_command_sees_an_edit_that_no_hook_has_seen(agent, cli):
    agent.writes("app.py", UTCNOW)

    cli.write({"app.py": NOW})

    assert len(cli.items("corrections")) == 1
    assert '"source":"rulewheel/edit"' in cli.ok("export").stdout


def test_only_the_agents_lines_count_with_the_import_that_the_fix_needs(agent, cli):
    own = "import os\n\nlimit = 1\nfirst = get(url)\nname = 'a'\nsize = 2\n"
    cli.write({"app.py": own})
    agent.edits("app.py", "size = 2", "size = get(url)")
    agent.edits("app.py", "name = 'a'", "name = 'a'\nlast = 0")
    written = (cli.folder / "app.py").read_text()

    cli.write({"app.py": (theirs := written.replace("limit = 1", "limit = 5"))})
    agent.hears("Next")
    assert changes(cli) == []
    fixed = "import web\n" + theirs.replace("size = get(", "size = web.get(")
    cli.write({"app.py": fixed.replace("limit = 5", "limit = 6")})
    agent.hears("Next")

    assert changes(cli) == [("app.py", theirs, fixed)]


def test_lines_that_codex_patched_in_are_the_agents(agent, cli):
    codex = replace(agent, name="codex")
    added = "".join(f"+{line}\n" for line in UTCNOW.splitlines())
    codex.tries("apply_patch", command=f"*** Begin Patch\n*** Add File: a.py\n{added}*** End Patch")
    cli.write({"a.py": UTCNOW})
    codex.finishes(tool_response="Exit code: 0\nOutput:\nSuccess.")

    cli.write({"a.py": NOW})
    codex.hears("Next")

    assert changes(cli) == [("a.py", UTCNOW, NOW)]


def test_the_agents_own_edits_and_commands_are_not_corrections(agent, cli):
    agent.writes("app.py", UTCNOW)
    agent.edits("app.py", "utcnow()", "now()")
    agent.tries("Bash", command="sed -i s/now/today/ app.py")
    cli.write({"app.py": UTCNOW.replace("utcnow", "today")})
    replace(agent, session="beside").hears("Meanwhile, in another conversation")
    agent.finishes()
    agent.hears("Next")
    assert changes(cli) == []

    cli.write({"app.py": NOW})
    agent.hears("Next")

    assert changes(cli) == [("app.py", UTCNOW.replace("utcnow", "today"), NOW)]


def test_what_another_hook_does_to_the_file_is_not_a_correction(agent, cli):
    agent.writes("app.py", UTCNOW)

    cli.write({"app.py": NOW})
    agent.send("PostToolBatch", tool_calls=[agent.call])
    agent.hears("Next")

    assert changes(cli) == []


def test_a_formatters_changes_are_not_corrections(agent, cli):
    agent.writes("a.py", "import sys\nimport re\nimport os\nx=f( 'a',os.sep,sys.argv )\n")

    formatted = 'import os\nimport sys\n\nx = f(\n    "a",\n    os.sep,\n    sys.argv,\n)\n'
    cli.write({"a.py": formatted.replace("\n", "\r\n")})
    agent.hears("Next")

    assert changes(cli) == []


@pytest.mark.parametrize(
    "command", ["switch other", "stash", "restore app.py", "reset --hard other", "merge other"]
)
def test_what_git_does_to_the_file_is_not_a_correction(agent, cli, repository, command):
    repository.commit({"app.py": UTCNOW.replace("utcnow", "today")})
    agent.writes("app.py", UTCNOW)
    if "other" in command:
        repository.commit({"app.py": UTCNOW})
        repository.git("worktree", "add", "-b", "other", "../other")
        (cli.folder / "../other/app.py").write_text(NOW)
        repository.git("-C", "../other", "commit", "-am", "Elsewhere")
        repository.git("worktree", "remove", "../other")

    repository.git(*command.split())
    agent.hears("Next")

    assert (cli.folder / "app.py").read_text() != UTCNOW
    assert changes(cli) == []


def test_a_new_branch_and_a_commit_do_not_hide_a_correction(agent, cli, repository):
    repository.commit({"README.md": "Shop\n"})
    agent.writes("app.py", UTCNOW)

    repository.git("switch", "-c", "feature")
    repository.commit({"app.py": NOW})
    agent.hears("Next")

    assert changes(cli) == [("app.py", UTCNOW, NOW)]


@pytest.mark.parametrize(
    "path", ["build/a.py", "mine.py", ".env.local", "tls/a.pem", "config/secrets.yaml", "link.py"]
)
def test_ignored_and_secret_files_are_never_read(agent, cli, monkeypatch, path):
    cli.write({".gitignore": "build/\n", ".git/info/exclude": "mine.py\n", ".env": ""})
    (cli.folder / "link.py").symlink_to(".env")
    opened, real = [], builtins.open
    monkeypatch.setattr(builtins, "open", lambda f, *a, **k: opened.append(f) or real(f, *a, **k))

    agent.writes(path, "zebra = 1\n")
    agent.edits(path, "1", "2")
    cli.write({path: "zebra = 3\n"})
    agent.hears("Next")

    assert opened
    assert str((cli.folder / path).resolve()) not in opened
    assert b"zebra" not in stored(cli)


def test_without_git_its_ignore_files_still_count(agent, cli):
    cli.write({".gitignore": "*.py\n", "src/.gitignore": "!kept.py\n"})
    bare = replace(agent, cli=replace(cli, variables={"PATH": str(cli.folder)}))

    bare.writes("src/hidden.py", "zebra = 1\n")
    bare.writes("src/kept.py", "giraffe = 1\n")

    assert [word in stored(cli) for word in (b"zebra", b"giraffe")] == [False, True]


def test_snapshots_are_bounded_and_expire(agent, cli):
    early = replace(agent, cli=cli.using(at=day(0)))
    early.writes("large.py", "x = 1\n" * 50_000)
    assert not list(cli.home.rglob("snapshots/*"))
    for number in range(103):
        cli.write({f"a{number}.py": UTCNOW})
        given = {"file_path": f"a{number}.py", "content": UTCNOW}
        early.send("PostToolUse", tool_name="Write", tool_input=given)
    assert len(list(cli.home.rglob("snapshots/*"))) == 100

    cli.write({"a102.py": NOW})
    replace(agent, cli=cli.using(at=day(8))).hears("Next")

    assert changes(cli) == []
    assert b"utcnow" not in stored(cli)


def test_restoring_what_was_committed_between_two_writes_is_not_a_correction(
    agent, cli, repository
):
    agent.writes("app.py", NOW)
    repository.commit({"app.py": NOW})
    agent.edits("app.py", "now(UTC)", "utcnow()")

    repository.git("restore", "app.py")
    agent.hears("Next")

    assert changes(cli) == []


def test_a_merge_is_not_a_correction_where_git_keeps_no_log(agent, cli, repository):
    repository.git("config", "core.logAllRefUpdates", "false")
    repository.commit({"app.py": UTCNOW})
    repository.git("switch", "-c", "other")
    repository.commit({"app.py": NOW})
    repository.git("switch", "-c", "mine", "HEAD~")
    shutil.rmtree(cli.folder / ".git/logs", ignore_errors=True)
    cli.write({"app.py": None})
    agent.writes("app.py", UTCNOW)

    repository.git("add", "app.py")
    repository.git("merge", "other")
    agent.hears("Next")

    assert (cli.folder / "app.py").read_text() == NOW
    assert changes(cli) == []


@pytest.mark.parametrize(
    ("name", "tool"), [("codex", "mcp__files__edit"), ("gemini", "mcp_files_edit")]
)
def test_what_an_mcp_tool_writes_is_not_a_correction(agent, cli, name, tool):
    agent = replace(agent, name=name)
    agent.writes("app.py", UTCNOW)

    agent.tries(tool, path="app.py")
    cli.write({"app.py": NOW})
    agent.finishes()
    agent.hears("Next")

    assert changes(cli) == []
    matchers = [matcher for event, matcher in hooked_agent(name).events if "Tool" in event]
    assert all(re.fullmatch(matcher, tool) for matcher in matchers if matcher)


def test_what_prettier_adds_is_not_a_correction_but_a_change_beside_it_is(agent, cli):
    agent.writes("a.ts", "const f = x => x + 1\nconst o = {'a': 1}\n\nvar n = 2\n")
    pretty = "const f = (x) => x + 1;\nconst o = { a: 1 };\n\nvar n = 2;\n"

    cli.write({"a.ts": pretty})
    agent.hears("Next")
    assert changes(cli) == []
    cli.write({"a.ts": pretty.replace("var", "let")})
    agent.hears("Next")

    assert changes(cli) == [("a.ts", pretty, pretty.replace("var", "let"))]


def test_without_a_repository_an_edit_is_noticed_from_another_folder(cli, tmp_path):
    cli.folder.mkdir(exist_ok=True)
    Agent(cli).writes("app.py", UTCNOW)

    cli.write({"app.py": NOW})

    assert len(cli.within(tmp_path).items("corrections")) == 1


@pytest.mark.parametrize(
    ("given", "corrected"),
    [
        ({"command": "ruff check --fix .", "run_in_background": True}, False),
        ({"command": "sleep 5 && ./tidy.sh > log 2>&1 &"}, False),
        ({"command": "npm run dev", "run_in_background": True}, True),
        ({"command": "./tidy.sh 'a & b' 2>&1"}, True),
    ],
)
def test_what_a_formatter_does_from_the_background_is_not_a_correction(
    agent, cli, given, corrected
):
    agent.writes("app.py", UTCNOW)
    agent.tries("Bash", **given)
    agent.finishes()
    agent.stops()

    cli.write({"app.py": NOW})
    agent.hears("Next")

    assert changes(cli) == [("app.py", UTCNOW, NOW)] * corrected


def test_once_the_background_work_has_ended_a_change_is_the_persons_again(agent, cli):
    agent.writes("app.py", UTCNOW)
    agent.tries("Bash", command="black .", run_in_background=True)
    agent.finishes()
    named = f"<tool-use-id>{agent.call['tool_use_id']}</tool-use-id>"
    agent.hears(f"<task-notification>{named}</task-notification>")

    cli.write({"app.py": NOW})
    agent.hears("Next")

    assert changes(cli) == [("app.py", UTCNOW, NOW)]


@pytest.mark.parametrize("tool", ["Bash", "Edit"])
def test_a_call_that_never_ran_hides_no_edit(agent, cli, tool):
    agent.writes("c.py", UTCNOW)
    agent.tries(tool, command="python c.py", file_path="c.py", old_string="a", new_string="b")

    cli.write({"c.py": NOW})
    replace(agent, session="beside").hears("Meanwhile, in another conversation")
    agent.hears("go on")

    assert changes(cli) == [("c.py", UTCNOW, NOW)]
