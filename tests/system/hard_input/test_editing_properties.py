"""What edits a person's files leaves their own text as it was."""

import json
import tomllib

from hypothesis import given
from hypothesis import strategies as st

from rulewheel.checks.managed_block import BEGIN
from rulewheel.text import jsonc
from rulewheel_app.destinations.blocks import with_block
from rulewheel_app.installing.toml_parts import TomlServer
from tests.support.seeded import seeded
from tests.system.hard_input.test_reading_properties import VALUES

PROSE = st.lists(st.sampled_from(["# Notes", "\n", "\n", " ", "```", f"`{BEGIN}`"])).map("".join)
# After a fence that is left open, the markers would be the person's code.
CLOSED_PROSE = PROSE.map(lambda text: text.replace("```", "\n```\na\n```\n"))
TOML = [
    "",
    "# [mcp_servers.rulewheel]",
    "[mcp_servers.other]\ncommand = 'x'",
    "[mcp_servers.rulewheel-old]",
    "[[tools]]\nargs = [\n  [1],\n]",
    '[notes]\ntext = """\n[mcp_servers.other]\n"""',
]


@seeded
@given(PROSE)
def test_taking_the_block_out_undoes_putting_it_in(text: str) -> None:
    filled = with_block("f", text, "- one", 1)
    assert filled.startswith(text)
    assert with_block("f", filled, "- one", 2) == filled
    assert with_block("f", with_block("f", filled, "- two", 2), None, 3) == text


@seeded
@given(CLOSED_PROSE, PROSE)
def test_a_new_body_changes_nothing_around_the_block(above: str, below: str) -> None:
    old, new = (f"{above}\n{with_block('f', '', body, 1)}{below}" for body in ("- one", "- two"))
    assert with_block("f", old, "- two", 1) == new


@seeded
@given(VALUES, st.sampled_from([None, 2]), st.booleans())
def test_json_with_comments_reads_as_json_does_and_knows_each_place(value, indent, escaped) -> None:
    written = json.dumps(value, indent=indent, ensure_ascii=escaped)
    text = f'/* " */ {written} // ]\n'
    root = jsonc.parse(text)
    assert root.value == value
    for node in (root, *root.children):
        assert json.loads(text[node.start : node.end]) == node.value


@seeded
@given(st.lists(st.sampled_from(TOML), unique=True), st.sampled_from(["", "\n", "\n\n"]))
def test_removing_the_server_from_toml_undoes_adding_it(tables: list[str], end: str) -> None:
    text, server = "\n".join(tables) + end, TomlServer(["RULEWHEEL_HOME"])
    added = server.added(text)
    assert tomllib.loads(added)["mcp_servers"]["rulewheel"]["args"] == ["mcp"]
    assert server.added(added) == added
    assert server.removed(added, {}) == text
