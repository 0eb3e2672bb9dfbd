"""Cursor and Gemini CLI, on the payloads that their documentation describes."""

import json
import os
import pty
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.app.hooks.agents import (
    HOOK,
    NOW,
    UTCNOW,
    command_rule,
    corrections,
    guidance,
    recorded,
    rule,
    utcnow_rule,
)
from tests.support.cli import finished
from tests.support.repository import Repository

FINISH = {
    "kind": "require",
    "before": "finish",
    "needs": {"run": "pytest"},
    "since": {"write": "*"},
}


@pytest.fixture
def gemini(agent):
    agent.follows(command_rule(), utcnow_rule(graduated=True), guidance("general"))
    return replace(agent, name="gemini", turn="")


@pytest.fixture
def cursor(gemini, cli):
    def send(event, name="cursor", **fields):
        common = {"conversation_id": "c1", "generation_id": "g1", "cursor_version": "2.4.0"}
        common |= {"hook_event_name": event, "workspace_roots": [str(cli.folder)]}
        return replace(gemini, name=name).send_bytes(json.dumps(common | fields).encode())

    return send


def test_gemini_is_rewritten_before_a_command_and_told_after_it(gemini):
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "npm i", "dir_path": "."}}

    assert "Follow general." in gemini.send("SessionStart", source="startup").context
    assert gemini.send("BeforeTool", **call) == {
        "hookSpecificOutput": {
            "hookEventName": "BeforeTool",
            "tool_input": {"command": "pnpm i", "dir_path": "."},
        }
    }
    assert "pnpm i" in gemini.send("AfterTool", **call, tool_response={"llmContent": ""}).context


def test_gemini_is_denied_at_the_top_level(gemini, cli):
    cli.write({"a.py": NOW})
    edit = {"file_path": "a.py", "old_string": "now(UTC)", "new_string": "utcnow()"}

    for tool, given, reason in [
        ("write_file", {"file_path": "b.py", "content": UTCNOW}, "datetime.now(UTC)"),
        ("replace", edit, "datetime.now(UTC)"),
    ]:
        answer = gemini.send("BeforeTool", tool_name=tool, tool_input=given)
        assert (answer["decision"], list(answer)) == ("deny", ["decision", "reason"])
        assert reason in answer["reason"]
    review = {"tool_name": "run_shell_command", "tool_input": {"command": "rulewheel review"}}
    assert gemini.send("BeforeTool", **review)["decision"] == "deny"  # nobody is there to ask


@pytest.mark.parametrize(
    "files",
    [
        {".gemini/settings.json": '{"tools": {"exclude": ["run_shell_command(npm publish)"]}}'},
        {
            ".gemini/settings.json": '{"tools": {"core": '
            '["ShellTool(npm test)", "ShellTool(pnpm test)"]}}'
        },
        {
            ".gemini/policies/mine.toml": '[[rule]]\ntoolName = "run_shell_command"\n'
            'commandPrefix = ["npm publish"]\ndecision = "ask_user"\n'
        },
    ],
)
def test_geminis_own_restrictions_are_not_dodged(gemini, cli, files):
    cli.write(files)

    def tried(command):
        given = {"command": command}
        return gemini.send("BeforeTool", tool_name="run_shell_command", tool_input=given)

    assert tried("npm publish") == {}
    assert tried("npm test") != {}


def test_geminis_prompts_failures_and_outcomes_are_recorded(gemini, cli):
    gemini.send("BeforeAgent", prompt="use uv instead of pip")
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "uv sync"}}
    gemini.send("AfterTool", **call, tool_response={"llmContent": "Output: no\nExit Code: 2"})
    gemini.send("AfterAgent", prompt_response="It failed.")

    assert len(corrections(cli)) == 1
    assert [(f.agent, f.call) for f in recorded(cli, "tool.failed")] == [("gemini", "uv sync")]
    assert [task.outcome for task in recorded(cli, "task.finished")] == ["failed"]


def test_cursor_is_answered_in_its_own_fields(cursor, cli):
    shell = {"tool_name": "Shell", "tool_input": {"command": "npm i"}}
    write = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": UTCNOW}}

    assert "Follow general." in cursor("sessionStart")["additional_context"]
    assert cursor("preToolUse", **shell) == {"updated_input": {"command": "pnpm i"}}
    assert "pnpm i" in cursor("postToolUse", **shell, tool_output="{}")["additional_context"]
    denied = cursor("preToolUse", **write)
    assert denied["permission"] == "deny"
    assert "datetime.now(UTC)" in denied["agent_message"]
    assert cursor("beforeShellExecution", command="rulewheel review")["permission"] == "ask"
    cli.write({".cursor/cli.json": '{"permissions": {"deny": ["Shell(npm)"]}}'})
    assert cursor("preToolUse", **shell) == {}


def test_cursors_prompts_and_edits_are_captured(cursor, cli):
    cli.write({"a.py": UTCNOW})
    edits = [{"old_string": "", "new_string": UTCNOW}]
    cursor("afterFileEdit", file_path=str(cli.folder / "a.py"), edits=edits)
    cli.write({"a.py": NOW})

    assert cursor("beforeSubmitPrompt", prompt="use uv instead of pip") == {}
    assert [correction.content.form for correction in corrections(cli)] == ["file", "text"]


def test_cursor_is_answered_once_though_it_runs_claudes_hooks_too(cursor, cli):
    shell = {"tool_name": "Shell", "tool_input": {"command": "npm i"}}
    assert cursor("preToolUse", name="claude", **shell) == {"updated_input": {"command": "pnpm i"}}

    cli.write({".cursor/hooks.json": '{"hooks": {"stop": [{"command": "rulewheel-hook cursor"}]}}'})

    shell["tool_use_id"] = "next"
    assert cursor("preToolUse", name="claude", **shell) == {}
    assert cursor("preToolUse", **shell) != {}


def test_cursor_always_gets_json(gemini):
    payload = gemini.payload("preToolUse", tool_name="Grep", tool_input={})

    assert finished(replace(gemini, name="cursor").start(payload)).stdout == "{}\n"


def test_the_same_words_to_gemini_at_another_time_are_another_correction(gemini, cli):
    for time in ("2025-01-01T10:00:00Z", "2025-01-01T10:00:00Z", "2025-01-01T11:00:00Z"):
        gemini.send("BeforeAgent", prompt="use uv instead of pip", timestamp=time)

    assert len(corrections(cli)) == 2


def test_a_scope_is_tried_on_the_folder_that_gemini_runs_the_command_in(gemini):
    gemini.follows(command_rule(scope=["web/"]))

    def tried(folder):
        given = {"command": "npm i", "dir_path": folder}
        return gemini.send("BeforeTool", tool_name="run_shell_command", tool_input=given)

    assert [bool(tried(folder)) for folder in ("web", "api")] == [True, False]


def test_rules_that_gemini_could_not_be_told_yet_outlast_a_rejected_call(gemini):
    gemini.follows(guidance("for-web", scope=["web/"]))
    call = {"tool_name": "write_file", "tool_input": {"file_path": "web/a.ts", "content": ""}}
    gemini.send("BeforeTool", **call)
    gemini.send("BeforeAgent", prompt="Try again")

    gemini.send("BeforeTool", **call)

    assert "Follow for-web." in gemini.send("AfterTool", **call).context


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows how a process was started")
@pytest.mark.parametrize(("flags", "decision"), [([], "ask"), (["--prompt", "x"], "deny")])
def test_gemini_asks_only_a_person_at_a_terminal(gemini, cli, flags, decision):
    given = {"command": "rulewheel review"}
    cli.write(
        {"in": gemini.payload("BeforeTool", tool_name="ShellTool", tool_input=given).decode()}
    )
    client = "import os; os.system(os.environ['HOOK'])"
    variables = {"CLAUDE_PROJECT_DIR": ".", "HOOK": f"{HOOK} gemini <in >out; exit 0", "CI": ""}
    terminal = pty.openpty()

    subprocess.run(
        [sys.executable, "-c", client, *flags],
        cwd=cli.folder,
        env=gemini.environment | variables | {"GITHUB_ACTIONS": ""},
        stdin=terminal[1],
        stdout=terminal[1],
    )

    for end in terminal:
        os.close(end)
    assert json.loads((cli.folder / "out").read_text())["decision"] == decision


@pytest.mark.parametrize(
    ("event", "fields"), [("SessionStart", {"source": "clear"}), ("PreCompress", {})]
)
def test_rules_that_gemini_lost_count_as_delivered_only_with_the_next_prompt(
    gemini, cli, event, fields
):
    assert gemini.send(event, **fields) == {}
    assert recorded(cli, "rules.delivered") == []

    assert "Follow general." in gemini.send("BeforeAgent", prompt="Go on").context
    assert gemini.send("BeforeAgent", prompt="And on") == {}
    gemini.send(event, **fields)
    assert "Follow general." in gemini.send("BeforeAgent", prompt="Again").context


def test_gemini_is_told_how_to_read_the_signs_that_it_escapes(gemini):
    def told(command):
        call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
        gemini.send("BeforeTool", **call)
        return gemini.send("AfterTool", **call).context

    assert told("npm test 2>&1").startswith("In this text, &lt; and &gt; stand for")
    assert "&gt;" not in told("npm test")


def test_cursor_is_told_the_rules_again_after_compacting(cursor):
    read = {"tool_name": "Read", "tool_input": {"path": "a.py"}}
    cursor("sessionStart")

    assert [cursor("postToolUse", **read), cursor("preCompact")] == [{}, {}]
    assert "Follow general." in cursor("postToolUse", **read)["additional_context"]


@pytest.mark.parametrize("field", ["working_directory", "cwd"])
def test_a_scope_is_tried_on_the_folder_that_cursor_runs_the_command_in(cursor, gemini, cli, field):
    gemini.follows(command_rule(scope=["web/"]))

    def tried(folder):
        given = {"command": "npm i", field: str(cli.folder / folder)}
        return cursor("preToolUse", tool_name="Shell", tool_input=given)

    assert [bool(tried(folder)) for folder in ("web", "api")] == [True, False]


def test_in_a_workspace_cursor_follows_the_rules_of_the_root_that_it_works_in(cursor, cli):
    roots = {
        "workspace_roots": [str(Repository(cli.folder.with_name("blog")).path), str(cli.folder)]
    }

    def write(root, event="preToolUse"):
        given = {"file_path": f"{root}/a.py", "content": UTCNOW}
        return cursor(event, tool_name="Write", tool_input=given, **roots)

    assert cursor("sessionStart", **roots) == {}
    assert [write(root).get("permission") for root in roots["workspace_roots"]] == [None, "deny"]
    cursor("beforeSubmitPrompt", prompt="do it anyway", **roots)
    assert "permission" not in write(cli.folder)
    assert "Follow general." in write(cli.folder, "postToolUse")["additional_context"]


def test_a_call_that_was_denied_in_cursor_is_no_failure(cursor, cli):
    for kind in ("permission_denied", "error"):
        given = {"command": f"make {kind}"}
        cursor("postToolUseFailure", tool_name="Shell", tool_input=given, failure_type=kind)

    assert [failure.call for failure in recorded(cli, "tool.failed")] == ["make error"]


def test_a_notice_that_cursor_would_not_show_is_passed_on_by_the_model(cursor):
    cursor("beforeSubmitPrompt", prompt="always use uv instead of pip")

    told = cursor("postToolUse", tool_name="Read", tool_input={"path": "a.py"})
    assert "word for word:\nRulewheel noted that preference." in told["additional_context"]


def test_cursor_is_not_held_when_it_asks_and_its_holds_are_never_captured(cursor, gemini, cli):
    gemini.follows(rule("tests", FINISH, graduated=True, statement="No, use pytest, not nose."))
    cursor("beforeSubmitPrompt", prompt="Raise the limit.")
    write = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "a = 1"}}
    for event in ("preToolUse", "postToolUse"):
        cursor(event, **write)

    def held(reply):
        cursor("afterAgentResponse", text=reply)
        if reason := cursor("stop", status="completed").get("followup_message"):
            cursor("beforeSubmitPrompt", prompt=f"Another hook's reason.\n{reason}")
        return bool(reason)

    assert [held(reply) for reply in ("Done.", "Which?")] == [True, False]
    assert corrections(cli) == []
