import json

import pytest
import zstandard

from tests.support.samples import lines


def test_a_compressed_rollout_is_found_and_counts_once_with_its_plain_copy(cli, tmp_path):
    rows = [
        {"type": "session_meta", "payload": {"id": "s", "cwd": str(cli.folder)}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "use uv, not pip"}},
    ]
    plain = lines(row | {"timestamp": "2025-01-01T00:00:00Z"} for row in rows).encode()
    cli.write({"codex/sessions/rollout-a.jsonl.zst": zstandard.compress(plain), "a.jsonl": plain})
    cli.variables["CODEX_HOME"] = str(cli.folder / "codex")

    for named in ((), ("a.jsonl",)):
        cli.ok("import", "transcripts", *named)
        assert len(cli.items("corrections")) == 1


def test_compressed_data_that_is_damaged_or_endless_is_named(cli):
    endless = zstandard.compress(b" " * 2**20) * 100
    cli.write({"chats/a.jsonl.zst": endless, "chats/b.jsonl.zst": endless[:4] + b"\xff" * 50})

    result = cli.run("import", "transcripts", "chats")

    assert "times its size" in result.stdout + result.stderr
    assert "compressed data is damaged" in result.stdout + result.stderr


@pytest.mark.parametrize(("session", "count"), [({}, 2), ({"parentID": "ses_0"}, 0)])
def test_what_a_person_typed_in_an_opencode_export_is_imported(cli, session, count):
    refusal = "The user rejected permission to use this specific tool call with the following"
    state = {"status": "error", "input": {"command": "npm i"}}
    state["error"] = f"{refusal} feedback: use pnpm, not npm"
    said = {"type": "text", "text": "use uv, not pip"}
    added = {"type": "text", "text": "Never use tabs", "synthetic": True}
    turns = [
        ("user", [said, added]),
        ("assistant", [{"type": "tool", "tool": "bash", "callID": "c", "state": state}]),
    ]
    messages = [
        {"info": {"id": role, "role": role, "time": {"created": 1735689600000}}, "parts": parts}
        for role, parts in turns
    ]
    export = {"info": {"id": "ses_1"} | session, "messages": messages}
    cli.write({"chats/a.json": "", "chats/package.json": "{}"})
    # As PowerShell saves what a command prints.
    (cli.folder / "chats/a.json").write_text(json.dumps(export, indent=2), "utf-16")

    cli.ok("import", "transcripts", "chats")

    assert len(found := cli.items("corrections")) == count
    assert "tabs" not in json.dumps(found)
