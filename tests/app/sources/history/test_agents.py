import pytest

from rulewheel_app.sources.history.commit_corrections import Mining
from rulewheel_app.sources.history.skips import Skip
from tests.app.sources.history.mined import ALL_AUTHORS, RIGHT, WRONG, rows, skipped
from tests.support.repository import PERSON, Repository

DEPENDABOT = "dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>"


@pytest.mark.parametrize(
    ("author", "body"),
    [
        (PERSON, "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>"),
        (PERSON, "Co-authored-by: Copilot <1+Copilot@users.noreply.github.com>"),
        (PERSON, "Co-authored-by: Cursor <cursoragent@cursor.com>"),
        (PERSON, "Co-authored-by: Amp <amp@ampcode.com>"),
        (PERSON, "Co-authored-by: Gemini <noreply@google.com>"),
        (PERSON, "Co-authored-by: openhands <openhands@all-hands.dev>"),
        (PERSON, "* One\n\nCo-authored-by: Codex <noreply@openai.com>\n\n* Two"),
        (PERSON, "Assisted-by: Claude:claude-3-opus"),
        (PERSON, "Assisted-by: Gemini"),
        (PERSON, "Made-with: Cursor"),
        (PERSON, "🤖 Generated with [Claude Code](https://claude.com/claude-code)"),
        (PERSON, "Generated with Gemini CLI"),
        ("Maintainer (aider) <maintainer@example.com>", ""),
        ("Devin AI <1+devin-ai-integration[bot]@users.noreply.github.com>", ""),
        ("google-labs-jules[bot] <1+google-labs-jules[bot]@users.noreply.github.com>", ""),
        ("copilot-swe-agent[bot] <1+Copilot@users.noreply.github.com>", ""),
        ("github-actions[bot] <actions@github.com>", "Co-authored-by: Claude"),
    ],
)
def test_an_agent_is_known_by_its_name_or_its_trailer(
    repo: Repository, author: str, body: str
) -> None:
    repo.commit({"app.py": WRONG}, f"Greet\n\n{body}", author=author)
    repo.commit({"app.py": RIGHT})
    assert len(rows(repo.path)) == 1


@pytest.mark.parametrize(
    ("author", "body"),
    [
        ("Claude <claude@example.com>", ""),
        ("Devin Surname <devin@example.com>", ""),
        ("Jules Aiken <1+jules@users.noreply.github.com>", ""),
        ("Maintainer <maintainer@anthropic.com>", ""),
        (PERSON, "Co-authored-by: Claude Surname <claude@example.com>"),
        (PERSON, "Assisted-by: Devin Surname"),
        (PERSON, "Reviewed-by: Copilot <1+Copilot@users.noreply.github.com>"),
        (PERSON, "Add a hook for Claude Code and Cursor."),
        (PERSON, "Generated with Claude Code is a line that we now strip."),
        (PERSON, "Generated with protoc"),
        (DEPENDABOT, ""),
    ],
)
def test_a_namesake_a_mention_or_a_bot_is_no_agent(
    repo: Repository, author: str, body: str
) -> None:
    repo.commit({"app.py": WRONG}, f"Greet\n\n{body}", author=author)
    repo.commit({"app.py": RIGHT})
    assert rows(repo.path) == []


def test_an_extra_mark_counts_in_trailers_and_authors_but_not_in_prose(repo: Repository) -> None:
    repo.commit({"a.py": WRONG}, "One\n\nHouse-Agent: 7")
    repo.commit({"b.py": WRONG}, "Two", author="HOUSE-AGENT <ci@example.com>")
    repo.commit({"c.py": WRONG}, "house-agent: three\n\nConfigure the house-agent.")
    repo.commit({"a.py": RIGHT, "b.py": RIGHT, "c.py": RIGHT})
    found = rows(repo.path, Mining(agents=("house-agent", "")))
    assert [row.origin.partition(":")[2] for row in found] == ["a.py", "b.py"]


def test_an_agent_that_edits_its_own_lines_counts_only_among_all_authors(repo: Repository) -> None:
    repo.commit_as_agent({"app.py": WRONG})
    repo.commit_as_agent({"app.py": RIGHT})
    assert rows(repo.path) == []
    assert len(rows(repo.path, ALL_AUTHORS)) == 1


def test_a_bot_corrects_nobody(repo: Repository) -> None:
    repo.commit_as_agent({"app.py": WRONG})
    repo.commit({"app.py": RIGHT}, author=DEPENDABOT)
    assert rows(repo.path) == rows(repo.path, ALL_AUTHORS) == []
    assert skipped(repo.path)[Skip.BOT] == 1


def test_a_correction_is_put_down_to_the_agent_whose_lines_it_changed(repo: Repository) -> None:
    other = "\n\n\n\ndef part(name):\n    return name.split()\n"
    claude = "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>"
    repo.commit({"app.py": WRONG}, f"Greet\n\n{claude}")
    repo.commit({"app.py": WRONG + other}, "Part\n\nAssisted-by: Copilot (GPT-5.1)")
    repo.commit({"app.py": RIGHT + other})
    repo.commit({"app.py": RIGHT + other.replace("split", "splitlines")})
    assert [(row.correction.agent, row.correction.model) for row in rows(repo.path)] == [
        ("claude", "claude-opus-4-5"),
        ("copilot", "gpt-5.1"),
    ]
