"""The installed program, and what it does when things are broken."""

import json
import subprocess
from dataclasses import replace

import pytest
from platformdirs import user_data_path

from rulewheel_app.agents import NAMES
from rulewheel_app.local.place import machine_home
from rulewheel_app.services.spool.hook_health import health
from tests.app.hooks.agents import HOOK, NOW, UTCNOW, bundle, command_rule, rule, utcnow_rule
from tests.support.cli import finished


def test_any_script_is_enforced_under_any_locale_from_a_windows_payload(agent):
    agent.follows(utcnow_rule(graduated=True, statement="⚠️ 禁止"))
    given = {"file_path": "C:\\p\\src\\a.py", "content": f"# ⚠️\n{UTCNOW}"}
    fields = {"hook_event_name": "preToolUse", "cwd": "", "workspace_roots": ["C:\\p"]}
    fields |= {"conversation_id": "c", "tool_name": "Write", "tool_input": given}
    payload = json.dumps(fields, ensure_ascii=False).encode("utf-8-sig")

    cursor = replace(agent, name="cursor")
    result = finished(cursor.start(payload, PYTHONIOENCODING="cp1252", LC_ALL="C"))

    assert (result.code, result.json["permission"]) == (0, "deny")
    assert "⚠️ 禁止" in result.json["agent_message"]
    assert "src/a.py" in result.json["agent_message"]


def test_twenty_hooks_at_once_are_all_kept_and_a_stray_byte_costs_one_line(agent, cli):
    prompts = [f"use new{n} instead of old{n}" for n in range(20)]
    payloads = [agent.payload("UserPromptSubmit", prompt=prompt) for prompt in prompts]
    running = [agent.start(payload) for payload in payloads]
    assert {finished(process).code for process in running} == {0}
    first = min(cli.home.rglob("spool/*"))
    first.write_bytes(b'{"type": \xff\n' + first.read_bytes())

    assert len(cli.items("corrections")) == 20
    assert "spool/" in cli.only("dead-letters")["origin"]
    state = health(cli.home, cli.folder)
    assert (state.spool_size, state.damaged_lines, list(state.last_fired)) == (0, 1, ["claude"])


def test_the_common_path_imports_nothing_slow(agent):
    agent.follows(command_rule(), utcnow_rule())
    agent.send("SessionStart")
    slow = {"typing", "dataclasses", "pathlib", "subprocess", "hashlib", "ast_grep_py", "pathspec"}
    for event, fields in [
        ("PreToolUse", {"tool_name": "Bash", "tool_input": {"command": "npm test"}}),
        ("PreToolUse", {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": NOW}}),
        ("UserPromptSubmit", {"prompt": "Add a page for orders"}),
    ]:
        process = agent.start(agent.payload(event, **fields), PYTHONPROFILEIMPORTTIME="1")
        own = finished(process).stderr.partition("| site\n")[2]
        imported = {line.rpartition("|")[2].strip() for line in own.splitlines()}
        assert "rulewheel_app.hooks.main" in imported
        assert imported & slow == set()
        assert [name for name in NAMES if f"rulewheel_app.agents.{name}" in imported] == ["claude"]


@pytest.mark.parametrize("payload", [b"", b"[]", b"{", b"\xff\x00\x01", b"[" * 100_000])
def test_a_bad_payload_blocks_nothing_and_is_noted(agent, cli, failing, payload):
    assert agent.send_bytes(payload) == {}
    assert len(health(cli.home, cli.folder).errors) == 1


def test_fields_of_the_wrong_type_and_unknown_events_are_passed_over(agent):
    agent.follows(command_rule(), utcnow_rule())

    assert agent.send("Notification") == {}
    assert agent.send("PreToolUse", tool_name="Bash", tool_input=["npm"], cwd=3) == {}
    assert agent.send("PostToolBatch", tool_calls=[1, {}]) == {}
    assert agent.send("UserPromptSubmit", prompt=None, session_id=None) == {}
    assert "Line 5" in agent.tries("Write", file_path="a.py", content=f"{UTCNOW}# \ud800").context


@pytest.mark.parametrize("arguments", [[], ["--help"], ["other"]])
def test_a_wrong_call_never_exits_with_the_code_that_blocks(arguments):
    done = subprocess.run([HOOK, *arguments], input=b"{}", capture_output=True)

    assert (done.returncode, done.stdout) == (0, b"")
    assert b"Usage" in done.stderr


def test_the_committed_rules_hold_even_where_the_home_cannot_be_used(agent, cli):
    agent.follows(utcnow_rule(graduated=True), command_rule(), trusted=False)
    cli.home.write_text("a file")
    write = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": UTCNOW}}

    result = finished(agent.start(agent.payload("PreToolUse", **write)))

    assert (result.code, result.json["hookSpecificOutput"]["permissionDecision"]) == (0, "deny")
    assert "rulewheel-hook" in result.stderr
    assert "goes against a rule" in agent.runs("npm test").context


@pytest.mark.parametrize("damage", [b"\x00\xff", b'{"written": 3, "flagged": [1], "turn": "x"}'])
def test_damaged_state_is_made_again(agent, cli, failing, damage):
    agent.follows(command_rule())
    agent.writes("a.py", NOW)
    agent.runs("npm test")
    for file in filter(lambda file: file.is_file(), cli.home.rglob("*")):
        file.write_bytes(damage)

    assert "rulewheel trust" in agent.runs("npm test").context
    agent.follows(command_rule())
    assert agent.runs("npm test").input == {"command": "pnpm test"}
    agent.hears("use uv instead of pip")
    assert len(cli.items("corrections")) == 1


def test_a_damaged_bundle_or_rule_is_noted_and_stops_nothing_else(agent, cli, failing):
    cli.write({".rulewheel/rules.json": "<<<<<<< HEAD\n" + bundle(command_rule())})
    assert agent.runs("npm test") == {}

    broken = rule("broken", {"kind": "code", "rules": [{"language": "python", "rule": {"x": 1}}]})
    agent.follows(broken, command_rule())

    assert agent.runs("npm test").input == {"command": "pnpm test"}
    causes = [error.cause for error in health(cli.home, cli.folder).errors]
    assert "rules.json cannot be used" in causes[0]
    assert "rule broken is left out" in causes[1]


@pytest.mark.parametrize("data_home", ["", "/data"])
def test_the_default_home_is_the_commands(monkeypatch, data_home):
    monkeypatch.delenv("RULEWHEEL_HOME", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", data_home)

    assert machine_home() == str(user_data_path("rulewheel", appauthor=False))


def test_of_several_installations_the_first_to_bring_a_payload_answers_it(agent):
    agent.follows(command_rule())
    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "npm i"})

    origins = ["plugin", "", "user", "", "user", "plugin", "user"]
    answered = [bool(agent.send_bytes(payload, origin)) for origin in origins]

    assert answered == [True, False, False, True, False, False, True]


def test_a_secret_is_masked_with_kept_patterns_and_with_damaged_ones(agent, cli, tmp_path):
    def is_masked(secret):
        payload = agent.payload("UserPromptSubmit", prompt=f"no, use DB_PASSWORD={secret} instead")
        cached = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(tmp_path / "bytecode")}
        assert finished(agent.start(payload, **cached)).stderr == ""
        spooled = max(cli.home.rglob("spool/*")).read_text()
        return "DB_PASSWORD=REDACTED" in spooled and secret not in spooled

    assert is_masked("hunter2x")
    (kept,) = cli.home.rglob("patterns")
    whole = kept.read_bytes()
    assert is_masked("hunter3x")
    kept.write_bytes(whole.replace(b"p\0\0\0", b"q\0\0\0"))
    assert kept.read_bytes() != whole
    assert is_masked("hunter4x")
    assert not list(cli.home.rglob("errors.jsonl"))
