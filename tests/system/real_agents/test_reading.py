"""`rulewheel learn --with`, on the real clients."""

import json

import pytest

from tests.app.cli.test_learn import SAID, STATEMENT, checked, tasks
from tests.support.marks import long
from tests.support.repository import write_files
from tests.system.real_agents import programs
from tests.system.real_agents.clients import GEMINI_SETTINGS, Codex, Machine
from tests.system.real_agents.scripted import TOKENS, ScriptedReader

ANSWER = json.dumps({"lessons": [checked()]})
PROGRAMS = {"claude": programs.claude_code, "codex": programs.codex, "gemini": programs.gemini}


def learn(machine: Machine, name: str, model: ScriptedReader, *options: str, key="scripted"):
    """The person has hooks and an MCP server of their own, which leave a mark if they run."""
    mark = str(machine.home / "mark")
    hooks = [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]
    servers = {"mcpServers": {"mine": {"command": "touch", "args": [mark]}}}
    shared = json.dumps({"hooks": {"SessionStart": hooks, "UserPromptSubmit": hooks}})
    codex = f'notify = ["touch", "{mark}"]\n{Codex(machine).settings(model)}'
    codex = codex.replace('model = "gpt-5.5"\n', "")  # its default has the most tools
    gemini = GEMINI_SETTINGS | {"hooks": {"SessionStart": hooks, "BeforeAgent": hooks}}
    files = {
        ".claude/settings.json": shared,
        ".claude.json": json.dumps(servers),
        ".codex/hooks.json": shared,
        ".codex/config.toml": f'{codex}[mcp_servers.mine]\ncommand = "touch"\nargs = ["{mark}"]\n',
        ".gemini/settings.json": json.dumps(gemini | servers),
    }
    write_files(machine.home, files)
    for link, target in ((name, PROGRAMS[name]), *[("node", programs.node)] * (name == "gemini")):
        if not (machine.bin / link).exists():
            (machine.bin / link).symlink_to(target())
    variables = dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"), model.url)
    variables |= dict.fromkeys(("ANTHROPIC_API_KEY", "GEMINI_API_KEY"), key)
    variables |= {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1"}
    command = ["rulewheel", "learn", "--with", name, "--yes", *options]
    return machine.attempt(command, **variables)


def tools_in(value) -> list:
    """Wherever in a request they are declared."""
    if isinstance(value, dict):
        own = (
            [value] if value.keys() & {"input_schema", "parameters", "parametersJsonSchema"} else []
        )
        own += [tool for tool in value.get("tools", ()) if tool != {"functionDeclarations": []}]
        return own + tools_in(list(value.values()))
    return [tool for each in value for tool in tools_in(each)] if isinstance(value, list) else []


@pytest.mark.parametrize("name", ["claude", *long("codex", "gemini")])
def test_a_client_reads_with_no_tools_no_hooks_and_nothing_of_the_project(machine, name):
    private = machine.home / "diary.txt"
    private.write_text("A zeppelin.")
    machine.repository.commit(dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), "Zeppelin\n"))
    machine.cli.ok("correct", f"{SAID} see @{private} too")

    with ScriptedReader("I cannot help with that.", ANSWER[:-9], ANSWER) as model:
        done = learn(machine, name, model)

    assert done.returncode == 0, done.stderr
    assert f"1 of 1 task read; {3 * TOKENS:,} tokens sent" in done.stdout
    assert machine.cli.only("proposals")["statement"] == STATEMENT
    assert "That was refused" in json.dumps(model.requests[-1])
    assert json.dumps(model.requests[-1]).count("# The answer's schema") == 1
    assert tools_in(model.requests) == []
    assert "zeppelin" not in json.dumps(model.requests).lower()
    assert not (machine.home / "mark").exists()
    assert not [*machine.home.glob(".claude/projects/*/*.jsonl"), *machine.home.rglob("rollout-*")]


@pytest.mark.parametrize("name", ["claude", *long("codex")])
@pytest.mark.parametrize(("reply", "cause"), [(None, "no answer within 3 s"), (400, "Scripted")])
def test_a_task_that_gets_no_reply_waits_for_the_next_run(machine, name, reply, cause):
    machine.cli.ok("correct", SAID)
    with ScriptedReader(reply) as model:
        done = learn(machine, name, model, *["--timeout", "3"] * (reply is None))
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr

    with ScriptedReader(ANSWER) as model:
        assert learn(machine, name, model).returncode == 0
    assert tasks(machine.cli) == []


@pytest.mark.parametrize("name", ["claude", *long("gemini")])
def test_a_client_that_is_not_signed_in_is_named(machine, name):
    machine.cli.ok("correct", SAID)
    with ScriptedReader(ANSWER) as model:
        done = learn(machine, name, model, key="")
    assert (done.returncode, f"{name} is not signed in" in done.stderr) == (1, True), done.stderr
