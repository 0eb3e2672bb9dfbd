import re
import shlex
from pathlib import Path

import pytest

from rulewheel.events.wire import PAYLOADS
from rulewheel_app.config.settings import Settings
from tests.releases.surface import commands
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", *sorted((ROOT / "docs").glob("*.md"))]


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


def test_the_help_and_the_manual_list_every_command(tmp_path: Path) -> None:
    listed = re.findall(
        r"^  ([a-z-]+)  ", Cli(tmp_path, tmp_path).ok("--help").stdout, re.MULTILINE
    )
    page = (ROOT / "docs/cli.md").read_text()
    assert {command.split()[0] for command in commands()} <= set(listed)
    assert [command for command in commands() if f"`{command}`" not in page] == []


def test_the_manual_names_every_setting_and_every_event() -> None:
    manual, events = "".join(p.read_text() for p in PAGES), (ROOT / "docs/events.md").read_text()
    assert [name for name in Settings.model_fields if f"`{name}`" not in manual] == []
    types = [name.removeprefix("rulewheel.") for name in PAYLOADS if not name.endswith("tombstone")]
    assert [name for name in types if f"`{name}`" not in events] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page: Path) -> None:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
