"""The agents' files, as people have them."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewheel.text.decode import decode
from rulewheel.text.jsonc import parse
from rulewheel_app.agents import hooked_agent, hooked_agents
from rulewheel_app.installing.agent_setup import files_of
from tests.app.installing.disk import EVERY_AGENT, contents, read_json
from tests.support.cli import Cli

SETTINGS = ".claude/settings.json"
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard “all”"}]}
USUAL = {"permissions": {"deny": ["Bash(npm publish:*)"]}, "hooks": {"PreToolUse": [THEIRS]}}
TEXT = json.dumps(USUAL, indent=2, ensure_ascii=False) + "\n"
SAVED = {
    "plain": TEXT,
    "one line": json.dumps(USUAL),
    "tabs": json.dumps(USUAL, indent="\t"),
    "BOM and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "mixed line ends": TEXT.replace("\n", "\r\n", 3),
    "UTF-16": TEXT.encode("utf-16"),
    "Windows-1252": TEXT.encode("cp1252"),
    "comments": "/* ours, */\n" + TEXT.replace("\n", ' // "why" }, \n'),
    "trailing commas": TEXT.replace("]\n", "],\n").replace("}\n", "},\n").removesuffix(",\n"),
}


def groups(cli: Cli) -> list[dict]:
    return parse(decode((cli.folder / SETTINGS).read_bytes())).value["hooks"]["PreToolUse"]


@pytest.mark.parametrize("saved", SAVED)
def test_another_tools_hook_is_kept_ours_is_there_once_and_the_file_comes_back(cli, saved) -> None:
    cli.write({SETTINGS: SAVED[saved]})
    (cli.folder / SETTINGS).chmod(0o600)
    before = contents(cli.folder)

    for _ in range(2):
        cli.ok("init", "--agent=claude")
    theirs, ours = groups(cli)
    cli.ok("uninstall")

    assert (theirs, ours["hooks"][0]["command"]) == (THEIRS, "rulewheel-hook claude; exit 0")
    assert contents(cli.folder) == before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "{}",
        "{\n}\n",
        "// none yet",
        "{ /* none */ }",
        '{"version": 1}',
        '{"version":1,"hooks":{ },"mcpServers":{}}',
        '{"hooks": {"Stop": [], "stop": [\n]}}',
    ],
)
def test_files_with_little_in_them_come_back_too(cli: Cli, text: str) -> None:
    names = [
        name for agent in hooked_agents() for name in files_of(agent) if name.endswith(".json")
    ]
    cli.write(dict.fromkeys(names, text))
    before = contents(cli.folder)

    cli.ok("init", *EVERY_AGENT)
    assert len(groups(cli)) == 1
    cli.ok("uninstall")

    assert contents(cli.folder) == before


@settings(max_examples=40, deadline=None)
@given(st.data())
def test_removing_undoes_adding_wherever_the_space_and_the_comments_are(data) -> None:
    gap = st.sampled_from(["", " ", "\n", "\n\t", "\r\n", " // a, } \n", "/* ] */"])
    tokens = '{ "mcpServers" : { "a" : [ 1 , ] } , "hooks" : { "BeforeTool" : [ { } ] , '
    tokens += '"AfterTool" : [ ] , } }'
    text = changed = "".join(token + data.draw(gap) for token in tokens.split())
    parts = files_of(hooked_agent("gemini"))[".gemini/settings.json"]
    before = {place: space for part in parts for place, space in part.outline(text).items()}

    for part in parts:
        changed = part.added(changed)
    assert list(parse(changed).value["mcpServers"]) == ["a", "rulewheel"]
    for part in parts:
        changed = part.removed(changed, before)

    assert changed == text


def test_what_a_person_changed_after_init_survives_uninstalling(cli: Cli) -> None:
    cli.ok("init", "--agent=claude")
    document = read_json(cli.folder / SETTINGS) | {"model": "large"}
    document["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "chime"})
    cli.write({SETTINGS: json.dumps(document, indent=4)})

    cli.ok("uninstall")

    left = {"Stop": [{"hooks": [{"type": "command", "command": "chime"}]}]}
    assert read_json(cli.folder / SETTINGS) == {"hooks": left, "model": "large"}


def test_a_tuned_hook_is_kept_and_doubles_and_outdated_ones_go(cli: Cli) -> None:
    tuned = {"hooks": [{"type": "command", "command": "/opt/bin/rulewheel-hook claude"}]}
    old = tuned | {"matcher": "Bash"}
    hooks = {"Stop": [tuned, tuned], "PreToolUse": [old], "Notification": [tuned]}
    cli.write({SETTINGS: json.dumps({"hooks": hooks})})

    cli.ok("init", "--agent=claude")

    hooks = read_json(cli.folder / SETTINGS)["hooks"]
    assert (hooks["Stop"], "Notification" in hooks) == ([tuned], False)
    assert [group["matcher"] == "Bash" for group in hooks["PreToolUse"]] == [False]


def test_a_persons_own_command_and_server_of_our_name_are_left_alone(cli: Cli) -> None:
    server = '{"mcpServers": {"rulewheel": {"type": "http", "url": "http://rules/api/mcp"}}}'
    own = {".mcp.json": server, ".claude/commands/rulewheel.md": "Mine.\n"}
    cli.write(own)

    for command in ("init", "uninstall"):
        cli.ok(command, "--agent=claude")
        assert {name: (cli.folder / name).read_text() for name in own} == own


@pytest.mark.parametrize(
    "text", ["", 'model = "a"', '\ufeff# mine\r\n[mcp_servers.hub]\r\ncommand = "hub"\r\n\r\n']
)
def test_codexs_toml_gains_a_table_and_comes_back(cli: Cli, text: str) -> None:
    cli.write({".codex/config.toml": text})
    before = contents(cli.folder)

    cli.ok("init", "--agent=codex")
    document = tomllib.loads((cli.folder / ".codex/config.toml").read_text("utf-8-sig"))
    cli.ok("uninstall")

    assert document["mcp_servers"]["rulewheel"]["args"] == ["mcp"]
    assert contents(cli.folder) == before


def test_tables_that_follow_ours_in_the_toml_stay(cli: Cli) -> None:
    cli.ok("init", "--agent=codex")
    file, theirs = cli.folder / ".codex/config.toml", "\n# mine\n[tui]\ntheme = 'dark'\n"
    file.write_text(file.read_text() + "[mcp_servers.rulewheel.env]\nA = 'b'\n" + theirs)

    cli.ok("uninstall")

    assert file.read_text() == theirs


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (SETTINGS, '{\n  "a": 1\n  "b": 2\n}', "line 3 should have a comma or }"),
        (SETTINGS, "<<<<<<< HEAD\n{}", "line 1 should have a value"),
        (SETTINGS, '{"a": ', "should have a value"),
        (SETTINGS, "[]", "its top level is not an object"),
        (SETTINGS, '{"hooks": []}', "its `hooks` is not an object"),
        (SETTINGS, '{"hooks": {"Stop": {}}}', "its `Stop` is not a list"),
        (SETTINGS, "[" * 5000, "nested deeper"),
        (SETTINGS, b"\x00\x01\x02\xff", "it is not text"),
        (f"{SETTINGS}/inner", "", "not a regular file"),
        (".codex/config.toml", "model = ", "it is not TOML"),
        (".codex/config.toml", "mcp_servers = {}", "not a table that can be added to"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_is_named_and_never_written(cli, name, content, cause) -> None:
    cli.write({name: content})
    before = contents(cli.folder)[name]

    result = cli.run("init", *EVERY_AGENT)

    assert (result.code, cause in result.stderr) == (1, True), result.stderr
    assert (cli.folder / ".cursor/hooks.json").exists()
    cli.run("uninstall")
    assert contents(cli.folder)[name] == before


def test_a_link_is_written_through_unless_a_clone_brought_it_and_it_leads_out(machine, cli) -> None:
    (target := machine.home / "dotfile.json").write_text(TEXT)
    (cli.folder / ".claude").mkdir()
    (cli.folder / SETTINGS).symlink_to(target)

    cli.ok("init")
    assert (cli.folder / SETTINGS).is_symlink()
    assert "rulewheel-hook" in target.read_text()
    cli.ok("uninstall")
    assert target.read_text() == TEXT

    machine.repository.git("add", SETTINGS)
    assert "leads out of the repository" in cli.run("init").stderr
    assert target.read_text() == TEXT


def test_files_that_two_agents_share_through_links_settle_and_come_back(cli: Cli) -> None:
    cli.write({".mcp.json": "{}\n", ".claude/commands/ship.md": "Ship.\n", ".cursor/.keep": ""})
    (cli.folder / ".cursor/mcp.json").symlink_to("../.mcp.json")
    (cli.folder / ".cursor/commands").symlink_to("../.claude/commands")
    before = contents(cli.folder)

    cli.ok("init")
    assert "Nothing was changed" in cli.ok("init").stderr
    cli.ok("uninstall")

    assert contents(cli.folder) == before


def test_an_outdated_command_is_replaced_unless_its_marker_was_deleted(cli: Cli) -> None:
    cli.ok("init", "--agent=cursor")
    file = cli.folder / ".cursor/commands/rulewheel.md"
    current = file.read_text()
    older = current.replace("| `recurrence` | `rulewheel recurrence` |\n", "")

    for text, after in ((older, current), (older.split("<!--")[0],) * 2):
        file.write_text(text)
        cli.ok("init")
        assert file.read_text() == after


def test_no_copy_of_a_settings_file_is_kept(cli: Cli) -> None:
    cli.write({SETTINGS: '{"env": {"KEY": "hunter2-hunter2"}}'})

    cli.ok("init")

    assert "hunter2" not in str(contents(cli.home))
