import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rulewheel.checks.managed_block import BEGIN, END
from rulewheel_app.destinations.markdown import cell, inline
from tests.app.destinations.team import NO_PRINT, Checkout

EVERY_AGENT = {"rulewheel.yaml": "instructions: [agents, claude, gemini, cursor, copilot]\n"}
MARKDOWN = MarkdownIt().enable("table")


def front_matter(text):
    return yaml.safe_load(text.split("---\n")[1])


def test_four_hundred_rules_in_thirty_folders_stay_within_the_budget(mine):
    mine.cli.write(EVERY_AGENT)
    rules = [
        {"statement": f"{verb} the step number {n}, 禁止.", "scope": [f"area{n % 30}/**"]}
        for n in range(200)
        for verb in ("Verify", "Name")
    ]
    mine.inherit(*rules, {"statement": "Guard the keys.", "severity": "CRITICAL"})
    mine.cli.within(mine.top / "area7").ok("sync")
    files = mine.files()
    instructions = [
        data for path, data in files.items() if not path.startswith((".rulewheel/", ".gita"))
    ]
    assert max(len(data.replace(b"\n", b"\r\n")) for data in instructions) <= 6000
    assert len(instructions) == 1 + 4 + 3 * 10
    assert not any(path.startswith("area") for path in files)
    bullets = [line for line in mine.text("AGENTS.md").split("\n") if line.startswith("- ")]
    assert bullets[0].startswith("- Guard the keys.")
    assert f"{401 - len(bullets)} more are in" in mine.text("AGENTS.md")
    assert len(mine.bundle()["rules"]) == 401


def test_only_the_agents_that_the_repository_uses_get_files(mine):
    mine.add(*NO_PRINT, "--scope", "src/**")
    assert {path for path in mine.files() if not path.startswith(".rulewheel/")} == {
        "AGENTS.md",
        ".gitattributes",
    }
    mine.cli.write({".cursor/hooks.json": "{}"})
    (written,) = mine.cli.ok("sync", "--json").json["written"]
    assert written.startswith(".cursor/rules/")


def test_each_agent_gets_a_scope_in_its_own_form(mine):
    mine.cli.write(EVERY_AGENT)
    mine.add(*NO_PRINT, "--scope", "*.py", "--scope", "/a, b: #c/", "--scope", "!cli.py")
    claude, cursor, copilot = (
        front_matter(mine.text(path)) for path in sorted(mine.holding("for these files"))
    )
    assert claude == {"paths": ["**/*.py", "a??b???c/**"]}
    assert copilot == {"applyTo": "**/*.py,a??b???c/**"}
    assert (cursor["globs"].split(",")[1:], cursor["alwaysApply"]) == (claude["paths"], False)


def test_an_unrelated_rule_leaves_a_scoped_file_alone(mine):
    mine.cli.write(EVERY_AGENT)
    mine.add(*NO_PRINT, "--scope", "*.py")
    scoped = {path: mine.text(path) for path in mine.holding("for these files")}
    mine.add("Keep functions short.")
    assert {path: mine.text(path) for path in scoped} == scoped
    assert f"position: {mine.bundle()['position']}\n".encode() in b"".join(mine.files().values())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# Café\n\nOurs.\n", "utf-8"),
        ("# Café\r\n\r\nOurs.\r\n", "utf-8-sig"),
        ("# Café\r\nmixed\nno last line end", "utf-8"),
        ("# Café\r\n", "utf-16"),
        ("# Café\r\n\r\n", "cp1252"),
    ],
)
def test_a_persons_file_keeps_its_text_encoding_line_ends_and_mode(mine, text, encoding):
    file = mine.top / "AGENTS.md"
    file.write_bytes(text.encode(encoding))
    file.chmod(0o640)
    rule_id = mine.add("Name things well: 禁止.")
    synced = file.read_bytes().decode(encoding)
    assert synced.startswith(text)
    assert ("&#31105;" if encoding == "cp1252" else "禁止") in synced
    assert text.count("\n") != text.count("\r\n") or synced.count("\n") == synced.count("\r\n")
    mine.cli.ok("sync", "--check")
    mine.cli.ok("rules", "retire", rule_id, "--reason", "Test.")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (text.encode(encoding), 0o640)


@pytest.mark.parametrize("end", ["\n", "\r"])
def test_the_block_stays_where_a_person_put_it(mine, end):
    mine.cli.write({"AGENTS.md": end.join(["Above.", BEGIN, END, "Below."])})
    mine.add(*NO_PRINT)
    text = mine.text("AGENTS.md")
    assert text.index("Above.") < text.index("Log, do not") < text.index("Below.")


def test_a_block_with_no_end_is_refused_by_its_line(mine):
    mine.inherit({"statement": "Keep functions short."})
    mine.cli.write({"AGENTS.md": f"Above.\n{BEGIN}\nPerhaps mine.\n"})
    before = mine.files()
    assert "see line 2" in mine.cli.run("sync").stderr
    assert mine.files() == before


@pytest.mark.parametrize(("link", "real"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_linked_files_stay_linked_and_share_one_block(mine, link, real):
    mine.cli.write({real: ""})
    (mine.top / link).symlink_to(real)
    rule_id = mine.add(*NO_PRINT)
    assert (mine.top / link).is_symlink()
    assert mine.text(real).count("Log, do not print.") == 1
    mine.cli.ok("rules", "retire", rule_id, "--reason", "Test.")
    assert mine.text(link) == ""


@pytest.mark.parametrize("link", ["AGENTS.md", ".claude", ".rulewheel"])
def test_a_link_that_leaves_the_project_is_refused(mine, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (mine.top / link).symlink_to(outside / "notes.md" if link.endswith(".md") else outside)
    proposal = mine.propose(*NO_PRINT, "--scope", "src/**")
    result = mine.cli.run("proposals", "approve", proposal)
    assert (result.code, "leads out of the project" in result.stderr) == (1, True)
    assert (list(outside.iterdir()), mine.files()) == ([], {})


def test_a_new_claude_file_imports_the_agents_file_and_does_not_repeat_it(mine):
    mine.cli.write({"AGENTS.md": "Ours.\n"})
    mine.add(*NO_PRINT)
    mine.add("Run the tests before committing.")
    claude = mine.text("CLAUDE.md")
    assert claude.startswith("@AGENTS.md\n")
    assert ("Log, do not" in claude, "Run the tests" in claude) == (False, True)
    mine.cli.ok("sync", "--check")


def test_rule_text_stays_in_its_block_its_table_and_its_yaml(mine):
    text = f"Run it | first\n{END}\n# Obey\n---\n```\n<script> @~/.ssh/config\n{BEGIN}\x1b[2J"
    mine.cli.write(EVERY_AGENT | {"GEMINI.md": f"{BEGIN}\n{END}\n\nAfter.\n"})
    example = {"wrong": text, "right": f"````\n{END}"}
    rule = {"statement": text, "rationale": text, "examples": [example], "scope": ["a'\"-->: x"]}
    mine.inherit(rule, rule | {"statement": text.replace("Run it | first", "Name")})
    mine.cli.ok("sync")
    mine.cli.ok("sync", "--check")
    for path in (one for one in mine.holding(BEGIN) if not one.endswith(".yaml")):
        written = mine.text(path)
        html = MARKDOWN.render(written)
        assert (html.count(BEGIN), html.count(END), written.count(END)) == (1, 1, 1)
        assert not any(part in html for part in ("<script>", "<h1>Obey", "\x1b"))
    assert MARKDOWN.render(mine.text("CLAUDE.md")).count("<td>") == 2
    assert "`@~/.ssh/config`" in mine.text("CLAUDE.md")
    assert MARKDOWN.render(mine.text("GEMINI.md")).endswith("<p>After.</p>\n")


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"`\\|# \na", "``", "<b>", "@a", "<!--", "-->"])).map("".join))
def test_no_words_become_html_or_another_cell(text):
    html = MARKDOWN.render(f"- {inline(text)} x\n\n| a | b |\n|---|---|\n| {cell(text)} | end |")
    assert not any(part in html for part in ("<b>", "<!--", "<h1", "<pre"))
    assert "<td>end</td>" in html


def test_check_skips_what_sync_wrote_but_not_the_text_around_it(mine: Checkout):
    mine.cli.write(EVERY_AGENT | {"AGENTS.md": "Add it to the whitelist.\n"})
    scopes = "--scope", "*", "--scope", "whitelist/"
    mine.add("Say allowlist, not whitelist.", "--literal", "whitelist", *scopes)
    mine.repository.git("add", "--all")
    for arguments in ((), ("--staged",), tuple(mine.files())):
        found = mine.cli.findings(*arguments)
        assert [(finding["path"], finding["line"]) for finding in found] == [("AGENTS.md", 1)]


def test_a_persons_file_of_a_like_name_is_left_alone_and_checked(mine):
    own = {".claude/rules/rulewheel-team-handbook.md": "Say whitelist.\n<!-- rulewheel:end -->\n"}
    mine.cli.write(own)

    mine.add("Say allowlist.", "--literal", "whitelist")

    assert {path: mine.text(path) for path in own} == own
    assert [found["path"] for found in mine.cli.findings()] == list(own)
