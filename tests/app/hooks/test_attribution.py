import json
from dataclasses import replace

from tests.app.hooks.agents import (
    NOW,
    UTCNOW,
    command_rule,
    corrections,
    findings,
    recorded,
    rule,
    utcnow_rule,
)
from tests.app.sources.transcripts.chats import Claude, Codex, captured


def who(one):
    return one.agent, one.model


def answered_by(chat, model, **fields):
    return chat.row("assistant", message={"model": model, "content": "Done."}, **fields)


def test_the_hook_names_the_model_that_answered_last(agent, cli, tmp_path):
    agent.follows(utcnow_rule())
    agent.send("SessionStart", model="first[1m]")
    agent.writes("app.py", UTCNOW)
    chat = answered_by(answered_by(Claude(cli.folder), "second"), "small", isSidechain=True)
    file = answered_by(chat, "<synthetic>").write(tmp_path / "chat.jsonl")
    agent.send("UserPromptSubmit", prompt="use uv instead of pip", transcript_path=str(file))

    ((verdict,),) = (data.verdicts for data in recorded(cli, "verdicts.recorded"))
    assert (who(verdict), *map(who, corrections(cli))) == (
        ("claude", "first"),
        ("claude", "second"),
    )


def test_a_persons_edit_is_put_down_to_the_writer_whoever_notices_it(agent, cli):
    agent.send("SessionStart", model="writer")
    agent.writes("app.py", UTCNOW)
    agent.stops()
    cli.write({"app.py": NOW})
    replace(agent, name="codex", session="later").send("SessionStart", model="bystander")

    assert list(map(who, corrections(cli))) == [("claude", "writer")]


def test_only_a_finding_that_stopped_the_action_is_a_block(agent, cli):
    push = rule("no-push", {"kind": "forbid", "action": {"run": "git push"}}, graduated=True)
    low = utcnow_rule(graduated=True, blocks=False, severity="LOW")
    agent.follows(command_rule(graduated=True), push, low)

    assert agent.runs("npm install").input == {"command": "pnpm install"}
    assert agent.runs("git push").decision == "deny"
    assert agent.writes("app.py", UTCNOW).decision == ""
    assert [finding.blocked for finding in findings(cli)] == [False, True, False]


def test_chats_and_rows_name_what_they_know_and_the_setting_gives_the_team(cli, tmp_path):
    claude = answered_by(Claude(cli.folder), "c-1").user("use uv instead of pip")
    codex = Codex(cli.folder).row("turn_context", model="g-1")
    codex.row("response_item", role="assistant").row("turn_context", model="g-2")
    codex.user("use pnpm instead of npm")
    files = [str(chat.write(tmp_path / f"{chat.id}.jsonl")) for chat in (claude, codex)]
    row = {"id": "1", "text": "Write tests."}
    cli = cli.using(team="web")

    cli.ok("import", "transcripts", *files)
    cli.ingest([row | {"agent": "bot", "model": {"not": "a name"}, "team": "data"}])
    again = cli.ok("ingest", "-", "--json", stdin=json.dumps(row | {"model": "other"})).json

    named = [tuple(map(e["data"].get, ("agent", "model", "team"))) for e in captured(cli)]
    assert set(named) == {("claude", "c-1", "web"), ("codex", "g-1", "web"), ("bot", None, "data")}
    assert again["known"] == 1
