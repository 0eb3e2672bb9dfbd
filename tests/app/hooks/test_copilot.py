"""Copilot CLI, on payloads in the shapes that the real client sends."""

import json
from dataclasses import replace

import pytest

from tests.app.hooks.agents import NOW, UTCNOW, corrections, guidance, recorded, rule, utcnow_rule

TESTS = {"kind": "require", "needs": {"run": "pytest"}, "since": {"write": "*.py"}}
PATCH = "*** Begin Patch\n*** Add File: b.py\n+x = datetime.utcnow()\n*** End Patch\n"


@pytest.fixture
def copilot(agent, cli):
    finish = rule("tests", TESTS | {"before": "finish"}, graduated=True)
    agent.follows(utcnow_rule(graduated=True), guidance("general"), finish)
    return replace(agent, name="copilot", turn="")


def calls(copilot, tool, given, said=""):
    call = {"tool_name": tool, "tool_input": given}
    copilot.send("PreToolUse", **call)
    copilot.send("PostToolUse", **call, tool_result={"text_result_for_llm": said})


@pytest.fixture
def untested(copilot):
    copilot.send("UserPromptSubmit", prompt="Raise the limit.")
    calls(copilot, "Write", {"path": "a.py", "file_text": "a = 1\n"})
    return copilot


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"path": "b.py", "file_text": UTCNOW}),
        ("Edit", {"path": "a.py", "old_str": "now(UTC)", "new_str": "utcnow()"}),
        ("Edit", PATCH),
        ("Write", {"path": ".github/hooks/rulewheel.json", "file_text": "{}"}),
    ],
)
def test_each_of_its_editors_is_checked(copilot, cli, tool, given):
    cli.write({"a.py": NOW})

    answer = copilot.send("PreToolUse", tool_name=tool, tool_input=given)

    assert answer["permissionDecision"] in ("deny", "ask")


@pytest.mark.parametrize("name", ["copilot", "claude"])
@pytest.mark.parametrize("given", [{"path": "a.py", "body": UTCNOW}, {}, "text", None])
def test_a_call_of_an_unknown_shape_records_nothing(agent, cli, name, given):
    agent.follows(utcnow_rule(graduated=True))

    for tool in ("Write", "Edit", "Bash"):
        calls(replace(agent, name=name), tool, given)

    assert recorded(cli, "verdicts.recorded") == corrections(cli) == []


def test_claudes_hook_answers_for_it_until_it_has_its_own(copilot, cli):
    variables = cli.variables | {"COPILOT_CLI": "1"}
    borrowed = replace(copilot, name="claude", cli=replace(cli, variables=variables))
    write = {"tool_name": "Write", "tool_input": {"path": "a.py", "file_text": UTCNOW}}
    assert borrowed.send("PreToolUse", **write, timestamp="1")["permissionDecision"] == "deny"

    cli.write({".github/hooks/rulewheel.json": '{"command": "rulewheel-hook copilot"}'})

    assert borrowed.send("PreToolUse", **write, timestamp="2") == {}


@pytest.mark.parametrize(("code", "is_held"), [(0, False), (1, True)])
def test_tests_in_the_background_count_when_it_reads_how_they_ended(untested, code, is_held):
    calls(
        untested, "Bash", {"command": "pytest"}, "<command started in background with shellId: 3>"
    )

    calls(untested, "read_bash", {}, f"\n<shellId: 3 completed with exit code {code}>")

    assert bool(untested.send("Stop")) is is_held


def test_a_subagents_end_is_not_the_turns_and_its_tests_count(untested):
    own = {"session_id": "sub", "agent_id": "sub", "parent_agent_id": untested.session}
    assert untested.send("Stop", **own) == {}
    assert untested.send("Stop")["decision"] == "block"

    for event in ("PreToolUse", "PostToolUse"):
        untested.send(event, tool_name="Bash", tool_input={"command": "pytest"}, **own)

    assert untested.send("Stop") == {}


@pytest.mark.parametrize(("reply", "is_held"), [("Done.", True), ("Which limit?", False)])
def test_its_transcript_tells_whether_it_stops_to_ask(untested, tmp_path, reply, is_held):
    rows = [("assistant.message", {"content": reply}), ("hook.start", {"hookType": "agentStop"})]
    lines = (json.dumps({"type": kind, "data": data}, separators=",:") for kind, data in rows)
    (file := tmp_path / "events.jsonl").write_text("".join(f"{line}\n" for line in lines))

    assert bool(untested.send("Stop", transcript_path=str(file))) is is_held
