import pytest

from tests.app.sources.transcripts.chats import REJECTION, Claude, Codex, captured, specstory, words

UV, PNPM = "use uv instead of pip", "use pnpm instead of npm"


def read(cli, chat):
    chat.write(cli.folder / "chat.jsonl")
    return cli.ok("import", "transcripts", "chat.jsonl", "--json").json


def test_a_correction_keeps_its_time_its_conversation_and_what_it_reacted_to(cli):
    chat = Claude(cli.folder).user("add requests").calls("Bash", command="pip install requests")
    chat.result("done", is_error=False).says("I installed it with pip.").user(UV)

    tally = read(cli, chat)

    (event,) = captured(cli)
    assert (tally["prompts"], tally["added"], tally["pending_proposals"]) == (2, 1, 1)
    assert (event["time"], event["source"]) == ("2025-03-01T12:00:00Z", "rulewheel/transcript")
    assert event["data"]["conversation"] == chat.id
    assert event["data"]["last_command"] == "pip install requests"
    assert "I installed it with pip." in event["data"]["reacted_to"]


def test_feedback_typed_while_rejecting_a_call_reacts_to_that_call(cli):
    chat = Claude(cli.folder).user("add zod").calls("Bash", "one", command="npm install zod")
    chat.calls("Bash", "two", command="ls").result(REJECTION + PNPM, "one")

    read(cli, chat)

    assert words(cli) == [PNPM]
    assert captured(cli)[0]["data"]["last_command"] == "npm install zod"


def test_the_same_feedback_to_several_calls_of_one_turn_counts_once(cli):
    chat = Claude(cli.folder).row("user", "add zod")  # as before prompts had ids

    read(cli, chat.result(REJECTION + PNPM, "one").result(REJECTION + PNPM, "two"))

    assert words(cli) == [PNPM]


def test_a_prompt_that_is_sent_again_after_an_error_counts_once(cli):
    error = {"model": "<synthetic>", "content": [{"type": "text", "text": "API Error: 401"}]}

    read(cli, Claude(cli.folder).user(UV).row("assistant", message=error).user(UV))

    assert words(cli) == [UV]


def test_nothing_is_captured_that_no_person_typed(cli):
    chat = Claude(cli.folder)
    chat.user("Base directory for this skill: /s\n\nNever skip tests")
    chat.user("<task-notification>no, use B not A</task-notification>")
    chat.user(f"<command-name>/review</command-name>\n<command-args>{UV}</command-args>")
    for marks in ("isMeta", "isCompactSummary", "isSidechain"):
        chat.user(UV, **{marks: True})
    chat.user(UV, origin={"kind": "channel"})
    chat.result(UV).result(REJECTION + UV, is_error=False).says(UV)
    chat.result(REJECTION + f"The user wants to clarify these questions.\n{UV}")

    assert read(cli, chat)["prompts"] == 0
    assert words(cli) == []


def test_only_the_typed_sentence_is_kept_of_a_prompt_with_a_long_log(cli):
    log = "2025-03-01 12:00:00 ERROR [pool-1] connection lost, never retry\n" * 5000

    read(cli, Claude(cli.folder).user(f"use uv, not pip\n\n{log}"))

    assert words(cli) == ["use uv, not pip"]


def test_neither_a_key_nor_an_ordinary_prompt_reaches_the_disk(cli):
    key, commit = "sk-ant-api03-" + "aB3dE6gH9k" * 9, "4f2a9c1e" * 5
    chat = Claude(cli.folder).user("please add a zanzibar page")
    chat.calls("Bash", command=f"curl -H 'x-api-key: {key}' x").says(f"The key is {key}.")
    file = chat.user(f"{UV}, with {key} as in {commit}").write(cli.folder / "chat.jsonl")
    file.write_text(file.read_text() + '{"type": "user", "message": "zanzibar\n')

    cli.ok("import", "transcripts", "chat.jsonl")

    stored = b"".join(path.read_bytes() for path in cli.home.rglob("*") if path.is_file())
    assert commit in words(cli)[0]
    assert key[13:].encode() not in stored
    assert b"zanzibar" not in stored


def test_what_is_typed_while_the_agent_works_counts_once_unless_it_is_taken_back(cli):
    chat = Claude(cli.folder).user("go on").queue("enqueue", UV).queue("remove")
    chat.row("attachment", attachment={"type": "queued_command", "prompt": UV})
    chat.queue("enqueue", "use rg instead of grep").queue("popAll")
    chat.queue("enqueue", PNPM).queue("dequeue").user(PNPM)

    read(cli, chat)

    assert words(cli) == [UV, PNPM]


def test_unknown_rows_and_damaged_lines_are_passed_over(cli):
    chat = Claude(cli.folder).row("novelty", 7).user(None).user([3, {"type": "text", "text": 4}])
    chat.row("assistant", [{"name": ["Bash"], "input": "x"}]).row("attachment", attachment=[])
    chat.user(UV, timestamp="soon")
    junk = b'[1]\n\n\xff\xfe{"type"\n' + b"[" * 100_000 + b"\n"
    cli.write({"chat.jsonl": junk + chat.text.encode() + b'{"type": "user", "mess'})

    tally = cli.ok("import", "transcripts", "chat.jsonl", "--json").json

    assert (words(cli), tally["damaged_lines"]) == ([UV], 2)
    assert cli.items("dead-letters") == []


def test_codex_gives_the_typed_prompts_and_not_what_it_added_to_them(cli):
    chat = Codex(cli.folder).injected("Never use tabs.").user("add zod")
    chat.calls("exec_command", cmd="npm install zod").user(PNPM)
    chat.calls("shell", command=["bash", "-lc", "pip install rich"])
    patch = "*** Begin Patch\n*** Update File: app.py\n@@\n-a\n+b\n*** End Patch"
    chat.row("response_item", type="custom_tool_call", name="apply_patch", input=patch)
    chat.injected(UV).row("event_msg", type="user_message", message=UV)

    read(cli, chat)

    first, second = (event["data"] for event in captured(cli))
    assert words(cli) == [PNPM, UV]
    assert (first["last_command"], second["last_command"]) == (
        "npm install zod",
        "pip install rich",
    )
    assert "app.py" in second["reacted_to"]


def test_what_codex_tells_its_subagent_is_no_correction(cli):
    assert read(cli, Codex(cli.folder, {"subagent": "review"}).user(UV))["added"] == 0


def test_specstory_gives_prompts_and_rejections_and_nothing_that_it_only_quotes(cli):
    def shell(command, output):
        start = '<tool-use data-tool-type="shell" data-tool-name="Bash"><details>\n'
        return f"{start}Install\n\n`{command}`\n\n```text\n{output}\n```\n</details></tool-use>"

    text = specstory(
        "s1",
        ("User", "<command-message>setup</command-message>"),
        ("User", "Never skip the tests."),
        ("Agent", shell("cat old.md", "---\n\n_**User**_\n\nuse rg instead of grep")),
        ("User - sidechain", "use fd instead of find"),
        ("Agent", shell("pip install rich", "ok")),
        ("User", UV),
        ("Agent", shell("npm install zod", REJECTION + PNPM)),
    )
    cli.write({".specstory/history/chat.md": text})

    cli.ok("import", "transcripts")

    events = captured(cli)
    assert words(cli) == [UV, PNPM]
    assert [e["data"]["last_command"] for e in events] == ["pip install rich", "npm install zod"]
    assert events[0]["time"] == "2025-03-01T12:30:00Z"


def test_an_old_specstory_file_is_dated_by_its_name(cli):
    text = f"# Setup\n\n_**User**_\n\n{UV}\n\n---\n\n_**Assistant**_\n\nYes.\n"
    cli.write({"2025-02-03_09-15-setup.md": text})

    cli.ok("import", "transcripts", ".")

    assert [(e["time"], *words(cli)) for e in captured(cli)] == [("2025-02-03T09:15:00Z", UV)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("kind", ["claude", "specstory"])
def test_a_file_is_read_however_it_was_saved(cli, kind, encoding):
    said = "Don’t touch the lockfile"
    text = (
        Claude(cli.folder).user(said).text if kind == "claude" else specstory("s", ("User", said))
    )
    cli.write({"chat.txt": text.rstrip().replace("\n", "\r\n").encode(encoding)})

    cli.ok("import", "transcripts", "chat.txt")

    assert words(cli) == [said]


def test_a_path_that_holds_no_transcript_is_an_error_that_names_it(cli):
    cli.write({"notes.md": "# Notes\n"})

    other, missing = (cli.run("import", "transcripts", name) for name in ("notes.md", "nowhere"))

    assert (other.code, missing.code) == (1, 2)
    assert "notes.md: it is no transcript" in other.stderr
    assert "no file or folder nowhere" in missing.stderr
