import re
import shlex
from pathlib import Path

import pytest

from rulewheel.events.wire import PAYLOADS
from rulewheel_app.config.settings import Settings
from rulewheel_app.services.review.check_text import check_in
from scripts.plugins import plugin_files
from scripts.reference import commands, pages
from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows

ROOT = Path(__file__).parents[2]
ID = re.compile(r"\b[0-9a-f]{8,16}\b")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def test_the_readmes_commands_lead_from_a_history_to_a_caught_mistake(tmp_path: Path) -> None:
    cli = Cli(tmp_path / "home", tmp_path / "shop", {"HOME": str(tmp_path / "user")})
    repository, rows = Repository(cli.folder), utcnows()
    repository.commit_as_agent(
        {".claude/settings.json": "{}\n"} | {r["path"]: r["before"] for r in rows}
    )
    for row in rows:
        repository.commit({row["path"]: row["after"]})
    cli.write({"app/new.py": MISTAKE})
    lines = re.findall(r"^rulewheel .*", (ROOT / "README.md").read_text(), re.MULTILINE)
    calls = [shlex.split(line, comments=True)[1:] for line in lines]
    printed = {call[0]: cli.ok(*call, stdin="a\na\n").stdout for call in calls}
    assert "rulewheel-hook claude" in (cli.folder / ".claude/settings.json").read_text()
    assert "2 approved" in printed["review"]
    assert "app/new.py:3:" in printed["check"]
    assert "Use `pnpm` instead of `npm`" in printed["report"]


def test_the_readmes_sentence_stops_the_push_in_the_words_that_it_shows(tmp_path: Path) -> None:
    cli = Cli(tmp_path / "home", Repository(tmp_path / "shop").path, {"HOME": str(tmp_path / "u")})
    readme, agent = (ROOT / "README.md").read_text(), Agent(cli)
    cli.ok("init", "--agent", "claude", "--no-backfill")

    agent.hears(re.findall(r"^> (.*)", readme, re.MULTILINE)[0])
    cli.ok("review", stdin="f\n")

    shown = readme.partition("```text\n")[2].partition("```")[0]
    assert ID.sub("ID", shown) in ID.sub("ID", agent.runs("git push").reason)


def test_the_first_guides_commands_print_what_it_shows(tmp_path: Path) -> None:
    cli = Cli(tmp_path / "home", Repository(tmp_path / "shop").path, {"HOME": str(tmp_path / "u")})
    guide = (ROOT / "docs/guides/first-rule.md").read_text()
    steps = re.findall(r"^\$ rulewheel (.*)\n((?:[^$`].*\n)*)", guide, re.MULTILINE)
    assert len(steps) == 5
    for call, shown in steps:
        words = [cli.only("proposals")["id"] if ID.fullmatch(w) else w for w in shlex.split(call)]
        result = cli.ok(*words)
        printed = ID.sub("ID", result.stdout + result.stderr)
        lines = [line.removesuffix("...") for line in ID.sub("ID", shown).splitlines()]
        assert [line for line in lines if line not in printed] == []


def test_the_help_lists_every_command(tmp_path: Path) -> None:
    listed = re.findall(
        r"^  ([a-z-]+)  ", Cli(tmp_path, tmp_path).ok("--help").stdout, re.MULTILINE
    )
    assert {command.split()[0] for command in commands() if command} <= set(listed)


def test_no_groups_help_cuts_a_summary_off(tmp_path: Path) -> None:
    groups = {command.split()[0] for command in commands() if " " in command}
    helps = {group: Cli(tmp_path, tmp_path).ok(group, "--help").stdout for group in groups}
    assert "rules" in helps
    assert [group for group, text in helps.items() if re.search(r"[a-z]\.{3}$", text, re.M)] == []


def test_the_generated_reference_and_plugins_are_current() -> None:
    generated = pages() | plugin_files()
    stale = [path.name for path, text in generated.items() if path.read_text() != text]
    assert stale == [], "run `python -m scripts.reference`"


def test_the_manual_names_every_setting_and_every_event() -> None:
    settings, events = (
        (ROOT / f"docs/reference/{p}.md").read_text() for p in ("settings", "events")
    )
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in settings] == []
    types = [name.removeprefix("rulewheel.") for name in PAYLOADS if not name.endswith("tombstone")]
    assert [name for name in types if f"`{name}`" not in events] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page: Path) -> None:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_architecture_names_only_files_that_exist() -> None:
    page = (ROOT / "docs/architecture.md").read_text()
    paths = re.findall(r"`((?:src|streams|projections)/[\w/.]+)`", page)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_conduct_guides_checks_are_valid():
    guide = (ROOT / "docs/guides/conduct.md").read_text()
    whole = check_in(guide.partition("```yaml\n")[2].partition("```")[0])
    whole.require_sound(whole, has_examples=False)
    short = [check_in(text) for text in re.findall(r"`(\{kind: .*\})`", guide)]
    assert len({check.explanation() for check in short}) == guide.count("`{kind: ")
