import pytest

from rulewheel.language.detector.prompt_event import correction_data, prompt_id
from rulewheel.language.detector.score import detect
from rulewheel.language.typed_text import typed_text

SAID = "use uv, not pip"
REJECTION = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected. "
    "To tell you how to proceed, the user said:\n"
)


@pytest.mark.parametrize(
    "prompt",
    [
        "Base directory for this skill: /s\n\nNever skip tests",
        "<task-notification>no, use B not A</task-notification>",
        "<task-notification>\nno, use B not A",
        '<hook_prompt id="1">Never skip tests</hook_prompt>',
        "<command-name>/review</command-name>\n<command-args>use uv, not pip</command-args>",
        "# AGENTS.md instructions for /srv\n\nAlways run the tests",
        "This session is being continued from a previous conversation. Never use npm.",
        "[Request interrupted by user for tool use]",
        "The user doesn't want to proceed with this tool use. STOP what you are doing.",
        REJECTION + "The user wants to clarify these questions.",
        "Rulewheel held the end of this turn.\n- Never skip tests",
        "<system_notification>\nno, use B not A\n</system_notification>",
        "/review no, that's wrong",
        "/plugin:fix use uv, not pip",
        "2026-01-02 10:11:12 ERROR never retry, that's wrong",
        "```\nnever retry\n```",
        "never retry\n" * 30_000,
        " \n",
    ],
    ids=lambda prompt: prompt[:30],
)
def test_what_no_person_typed_is_never_captured(prompt):
    assert typed_text(prompt) is None
    assert not detect(prompt, after_edit=True, streak=3).correction


LOG = "".join(f"2026-01-02 10:11:{n % 60:02} worker {n}: never retry\n" for n in range(7000))


@pytest.mark.parametrize(
    "prompt",
    [
        f"{SAID}\n{LOG}",
        f"{SAID}\r\n\r\n{LOG}".replace("retry\n", "retry\r\n"),
        f"{SAID} {LOG}",
        f"{SAID}\n" + "never retry\n" * 30_000,
        f"{SAID}\n" + "never retry " * 30_000,
        f"{SAID}\n" + "".join(f"job {n:x} said never retry\n" for n in range(9000)),
        f"{LOG}\n{SAID}",
        f"```\n{LOG}```\n{SAID}",
        f"{SAID}\n```\nnever retry\n```",
        f'{SAID}\nTraceback (most recent call last):\n  File "a.py"\n    go()\nOSError: never',
        f"> never retry\n{SAID}",
        f'{SAID} <pasted_content id="1">never retry</pasted_content id="1">',
        f"<ide_opened_file>a.py</ide_opened_file>\n{SAID}",
        f"{SAID}<system-reminder>Never retry</system-reminder>",
        f"<timestamp>now</timestamp>\n<user_query>\n{SAID}\n</user_query>",
        f"# Context from my IDE setup:\n\n## My request for Codex:\n{SAID}",
        f"[Request interrupted by user]\n{SAID}",
        f"\ufeff{SAID}\n",
        f"\x1b[31m{SAID}\x1b[0m",
        REJECTION + SAID,
    ],
    ids=lambda prompt: f"{prompt[:24]!a}-{len(prompt)}",
)
def test_only_the_typed_sentence_is_captured_and_its_id_is_the_same(prompt):
    found = detect(prompt)

    assert (found.text, found.correction) == (SAID, True)
    assert prompt_id("chat", "turn", prompt) == prompt_id("chat", "turn", SAID)


@pytest.mark.parametrize(
    "prompt",
    [
        "/usr/bin/python is the wrong one",
        "use <my-button> here, not <button>",
        "two things:\n- drop the flag\n- keep the name",
        "the job at 10:30:00 is the wrong one",
    ],
)
def test_what_only_looks_like_machine_text_is_kept_whole(prompt):
    assert typed_text(prompt) == prompt


def test_feedback_on_a_rejected_tool_call_is_captured_however_mild():
    assert not detect("look in the docs folder first").correction
    assert detect(REJECTION + "look in the docs folder first").signals[0] == "rejected_tool"
    assert detect(REJECTION + "look in the docs folder first").correction


def test_the_same_words_in_another_turn_are_another_correction():
    assert prompt_id("chat", "one", SAID) != prompt_id("chat", "two", SAID)
    assert prompt_id("chat", None, SAID) != prompt_id("other", None, SAID)
    assert prompt_id("chat", "one", SAID) == prompt_id("resumed", "one", SAID)


def test_a_key_is_redacted_from_every_field_and_a_git_hash_is_kept():
    key, commit = "sk-ant-api03-" + "Zk3vQ9xLm2" * 5, "3f786850e387550fdab836ed7e6dc881de23001b"
    found = detect(f"no, don't commit {key}, revert {commit}")

    data = correction_data(found, reacted_to="x " * 990 + key, last_command=f"echo {key} \ud800")

    assert key[:19] not in str(data)
    assert commit in data["content"]["text"]
    assert data["last_command"].endswith(" ?")
