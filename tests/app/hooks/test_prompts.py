import json
import shutil
from dataclasses import replace

import pytest

from rulewheel.language.detector.prompt_event import prompt_id
from tests.app.hooks.agents import corrections, recorded, stored
from tests.support.prompts import PRIVATE_FILE, WITH_A_FILE

REJECTED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\nuse pnpm here, never npm"
)


def test_a_correction_keeps_what_it_reacted_to(agent, cli):
    agent.runs("npm install zod")
    agent.stops("I added zod.")

    agent.hears("no, use pnpm")

    (correction,) = corrections(cli)
    assert correction.content.text == "no, use pnpm"
    assert correction.last_command == "npm install zod"
    assert correction.reacted_to == "Ran: npm install zod\nI added zod."
    assert (correction.conversation, correction.repo) == (agent.session, "shop")


@pytest.mark.parametrize(
    "prompt",
    ["Add a zebra page", "<task-notification>no, use zebra not A</task-notification>", "/zebra no"],
)
def test_nothing_is_kept_of_any_other_prompt(agent, cli, prompt):
    assert agent.hears(prompt) == {}
    assert b"zebra" not in stored(cli)


@pytest.mark.parametrize("prompt", ["no, thanks", "no problem", "stop the dev server"])
def test_a_courtesy_or_a_plain_order_is_not_kept_for_a_reader(agent, cli, prompt):
    agent.hears(prompt)

    assert corrections(cli) == []


def test_a_key_is_on_no_disk_and_a_git_hash_is_kept(agent, cli):
    key, commit = "sk-ant-api03-" + "Zx9" * 12, "9fceb02d0ae598e95dc970b74767f19372d61af8"

    agent.hears(f"Never commit {key} as you did in {commit}")

    assert commit in corrections(cli)[0].content.text
    assert key.encode() not in stored(cli)


def test_feedback_typed_while_rejecting_a_call_is_captured_as_a_transcript_names_it(agent, cli):
    agent.tries("Bash", command="npm install")

    agent.send("PostToolBatch", tool_calls=[agent.call | {"tool_response": REJECTED}])

    (correction,) = cli.items("corrections")
    assert correction["id"] == prompt_id(agent.session, agent.turn, "use pnpm here, never npm")


def test_a_tools_output_is_never_taken_for_feedback(agent, cli):
    agent.runs("cat notes")

    agent.send("PostToolBatch", tool_calls=[agent.call | {"tool_response": REJECTED}])

    assert corrections(cli) == []


def test_the_person_gets_one_quiet_nudge_and_the_model_none(agent):
    one_off = agent.hears("That's wrong, revert it")
    first = agent.hears("use uv instead of pip")

    assert (one_off, agent.hears("Always run ruff before you commit")) == ({}, {})
    assert list(first) == ["systemMessage"]
    assert "rulewheel review" in first["systemMessage"]


def test_the_same_words_count_again_only_in_another_turn(agent, cli):
    agent.hears("use uv instead of pip")
    agent.send("UserPromptSubmit", prompt="use uv instead of pip")
    assert len(corrections(cli)) == 1

    agent.hears("use uv instead of pip")

    assert len(corrections(cli)) == 2


def test_a_turn_fails_if_it_ends_on_a_failure_or_is_cut_short_by_a_correction(agent, cli):
    for ending in ("PostToolUse", "PostToolUseFailure"):
        agent.hears("Make the tests pass")
        agent.tries("Bash", command="pytest   -q")
        agent.send("PostToolUseFailure", **agent.call, error="Exit code 1")
        agent.tries("Bash", command="pytest -q")
        agent.send(ending, **agent.call)
        agent.stops()
        agent.stops()
    agent.hears("Go on")
    agent.send("StopFailure", error="rate_limit")
    agent.hears("Go on")
    agent.tries("Bash", command="sleep 100")
    agent.send("PostToolUseFailure", **agent.call, is_interrupt=True)
    agent.hears("use uv instead of pip")

    outcomes = [data.outcome for data in recorded(cli, "task.finished")]
    assert outcomes == ["succeeded", "failed", "failed", "failed"]
    assert [(f.tool, f.call) for f in recorded(cli, "tool.failed")] == [("Bash", "pytest -q")] * 3


def test_codexs_failures_are_read_from_its_transcript(agent, cli):
    codex = replace(agent, name="codex")
    for command, code in [("ls nothing", 2), ("cat log", 0)]:
        codex.tries("Bash", command=command)
        item = {"type": "CommandExecution", "id": codex.call["tool_use_id"], "exit_code": code}
        cli.write({"rollout.jsonl": json.dumps({"type": "event_msg", "payload": {"item": item}})})
        codex.finishes(tool_response="Exit code: 1", transcript_path="rollout.jsonl")

    assert [failure.call for failure in recorded(cli, "tool.failed")] == ["ls nothing"]


def test_the_hook_keeps_simulated_time(agent, cli):
    replace(agent, cli=cli.using(at="2025-03-01T12:00:00")).hears("use uv instead of pip")

    assert cli.only("corrections")["occurred_at"].startswith("2025-03-01T12:00:00")


def test_a_failed_look_at_a_file_is_a_tool_failure_and_does_not_fail_the_turn(agent, cli):
    agent.hears("Find the settings")
    agent.send("PostToolUseFailure", tool_name="Read", tool_input={"file_path": "none.py"})
    agent.stops()

    assert [failure.tool for failure in recorded(cli, "tool.failed")] == ["Read"]
    assert [task.outcome for task in recorded(cli, "task.finished")] == ["succeeded"]


def test_a_prompt_that_is_sent_again_after_an_error_counts_once(agent, cli):
    agent.hears("use uv instead of pip")
    agent.send("StopFailure")

    agent.hears("use uv instead of pip")
    agent.stops()

    assert len(corrections(cli)) == 1
    assert [task.outcome for task in recorded(cli, "task.finished")] == ["failed", "succeeded"]


def test_a_key_in_a_path_is_on_no_disk(agent, cli):
    key = "ghp_" + "Ab3dEf9hIj2kLm5nOp8qRs1tUv4wXy7zAb3d"

    agent.send("PostToolUseFailure", tool_name="Read", tool_input={"file_path": f"/x/{key}"})

    assert len(recorded(cli, "tool.failed")) == 1
    assert key.encode() not in stored(cli)


def test_a_preference_that_cannot_be_saved_is_not_said_to_be_noted(agent, cli, failing):
    agent.send("SessionStart")
    (fired,) = cli.home.rglob("fired")
    shutil.rmtree(fired.with_name("spool"), ignore_errors=True)
    fired.with_name("spool").touch()
    assert "could not save" in agent.hears("use uv instead of pip")["systemMessage"]


@pytest.mark.parametrize("shape", WITH_A_FILE)
def test_a_file_that_a_prompt_refers_to_is_never_stored(agent, cli, shape):
    gemini = replace(agent, name="gemini")

    for typed in ("summarise", "use uv, not pip"):
        gemini.send("BeforeAgent", prompt=shape.format(typed=typed, file=PRIVATE_FILE))

    assert len(corrections(cli)) == 1
    assert b"zebra" not in stored(cli)


@pytest.mark.parametrize(
    "prompt",
    [
        "아니, npm 말고 pnpm 써",
        "não, use pnpm em vez de npm",
        "לא, תשתמש ב pnpm במקום npm",
        "لا تعدل هذا الملف",
        "Μην αλλάζεις αυτό το αρχείο",
        "jangan ubah berkas migrasi lama",
        "ask me before adding dependencies",
        "leave public/ alone",
        "no any please",
        "get rid of the console.logs",
    ],
)
def test_a_prompt_that_may_teach_is_kept_in_any_language(agent, cli, prompt):
    agent.hears(prompt)

    assert [one.content.text for one in corrections(cli)] == [prompt]


def test_a_prompt_that_is_only_worth_reading_proposes_nothing_and_fails_no_turn(agent, cli):
    for _ in range(4):
        agent.hears("jangan ubah berkas migrasi lama")

    assert [one.tentative for one in corrections(cli)] == [True] * 4
    assert cli.items("proposals") == []
    assert b'"failed"' not in stored(cli)
    assert cli.ok("learn", "tasks", "--json").json["items"]


def test_a_timers_prompt_is_not_captured(agent, cli):
    prompt = "Check the build. Never push to main."
    agent.send("Stop", session_crons=[{"id": "1", "schedule": "*/5 * * * *", "prompt": prompt}])

    agent.hears(prompt)

    assert corrections(cli) == []


def test_a_scripts_prompt_is_not_captured(agent, cli):
    for entry, prompt in (("sdk-cli", "Always answer in JSON"), ("cli", "Always be brief")):
        payload = agent.payload("UserPromptSubmit", prompt=prompt)
        agent.start(payload, CLAUDE_CODE_ENTRYPOINT=entry).communicate()

    assert [one.content.text for one in corrections(cli)] == ["Always be brief"]
