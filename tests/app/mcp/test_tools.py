from collections.abc import Iterator

import pytest

from tests.app.mcp.client import Agent, add_rule, exported, over_stdio
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, preference, utcnows

UTCNOW = "Use `datetime.now(UTC)` instead of `datetime.utcnow()`."
ALT_TEXT = "Give every image an alt text."


@pytest.fixture(scope="module")
def cli(tmp_path_factory: pytest.TempPathFactory) -> Cli:
    folder = tmp_path_factory.mktemp("mcp")
    cli = Cli(folder / "home", Repository(folder / "shop").path)
    cli.learn(utcnows())
    cli.learn([preference("pip", "uv")])
    add_rule(cli, ALT_TEXT, "--scope", "web/", "--severity", "HIGH")
    return cli


@pytest.fixture(scope="module")
def agent(cli: Cli) -> Iterator[Agent]:
    with over_stdio(cli) as connected:
        yield connected


def test_the_tools_are_these_and_none_approves(agent: Agent) -> None:
    assert agent.tools() == [
        "get_rules_for_context",
        "search_rules",
        "explain_rule",
        "find_conflicts",
        "evaluate_compliance",
        "challenge_verdict",
        "report_correction",
        "create_proposal",
        "get_reading_tasks",
        "answer_reading_task",
    ]


def test_a_file_gets_the_rules_that_concern_it_however_its_path_is_spelt(agent, cli) -> None:
    for path in ("web/a.tsx", "web\\a.tsx", "./web/a.tsx", str(cli.folder / "web" / "a.tsx")):
        found = agent.statements(file_paths=[path])
        assert (found[0], UTCNOW in found) == (ALT_TEXT, False)
    found = agent.statements(file_paths=["app/a.py"])
    assert (UTCNOW in found, ALT_TEXT in found) == (True, False)


def test_only_the_rules_within_the_limit_are_recorded_as_delivered(agent, cli) -> None:
    answers = [agent.call("get_rules_for_context", limit=1) for _ in range(2)]

    assert [(len(answer["rules"]), answer["total"]) for answer in answers] == [(1, 3)] * 2
    ids = [answers[0]["rules"][0]["id"]]
    (event,) = (e for e in exported(cli, "rules.delivered") if e["data"]["rule_ids"] == ids)
    assert event["data"]["agent"] == "tester"


def test_a_rule_is_found_by_its_words_and_explained_by_a_prefix(agent: Agent) -> None:
    (rule,) = agent.call("search_rules", query="utcnow")["rules"]
    explained = agent.call("explain_rule", rule_id=rule["id"][:6])

    assert (explained["statement"], explained["corrections"]) == (UTCNOW, 3)
    assert (explained["check"]["kind"], explained["shadow"]) == ("code", True)
    assert agent.statements("search_rules", query='"; DROP TABLE rules') == []


def test_a_statement_is_tried_against_the_rules(agent: Agent) -> None:
    (found,) = agent.call("find_conflicts", statement="Use pip instead of uv")["conflicts"]

    assert found["reason"] == "they ask for opposite things"
    assert agent.call("find_conflicts", statement="Use ruff, not black")["conflicts"] == []


def test_a_finding_is_shown_to_the_agent_whose_challenge_judges_nothing(agent, cli) -> None:
    file = {"path": str(cli.folder / "app" / "new.py"), "content": MISTAKE}
    (warning,) = agent.call("evaluate_compliance", files=[file])["warnings"]
    agent.call("challenge_verdict", finding_id=warning["id"], reason="It must stay naive.")

    assert (warning["path"], warning["line"], warning["message"]) == ("app/new.py", 3, UTCNOW)
    verdicts = [v for e in exported(cli, "verdicts.recorded") for v in e["data"]["verdicts"]]
    assert {verdict["shown_to"] for verdict in verdicts if verdict["findings"]} == {"agent"}
    (finding,) = (one for one in cli.items("findings") if one["id"] == warning["id"])
    assert (finding["challenge"], finding["correct"]) == ("It must stay naive.", None)


def test_only_the_added_lines_of_a_diff_count(agent: Agent) -> None:
    head = "--- a/app/b.py\n+++ b/app/b.py\n@@ -7,1 +7,2 @@\n"
    diff = f"{head} old = datetime.utcnow()\n+new = datetime.utcnow()\n"

    assert [w["line"] for w in agent.call("evaluate_compliance", diff=diff)["warnings"]] == [8]


def test_a_reported_correction_counts_once_is_redacted_and_becomes_a_proposal(agent, cli) -> None:
    secret = "ghp_" + "a1B2" * 9
    said = {"text": "use pnpm instead of npm", "reacted_to": f"TOKEN={secret} npm install"}
    ids = {agent.call("report_correction", **said)["id"] for _ in range(2)}

    (event,) = (e for e in exported(cli, "correction.captured") if e["id"] in ids)
    assert event["source"] == "rulewheel/mcp"
    assert secret not in cli.ok("export").stdout
    assert [p["evidence_correction_ids"] for p in cli.items("proposals")].count([*ids]) == 1


def test_an_agents_proposal_waits_until_a_person_has_seen_and_approved_it(agent, cli) -> None:
    check = {"kind": "command", "command": "black", "rewrite": "ruff format"}
    made = agent.call("create_proposal", statement="Format with ruff.", check=check)

    assert made["status"] == "pending"
    assert "Format with ruff." not in agent.statements()
    assert "not been shown" in cli.run("proposals", "approve", made["proposal_id"]).stderr


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("explain_rule", {"rule_id": "nothing"}, "has no rule nothing"),
        ("evaluate_compliance", {}, "give one of diff, files"),
        ("report_correction", {"path": "a.py"}, "give either text, or all of"),
        ("report_correction", {"text": "  "}, "text"),
        ("challenge_verdict", {"finding_id": "nothing", "reason": "No."}, "has no finding"),
        ("find_conflicts", {"rule_id": "a", "statement": "b"}, "not both"),
        ("create_proposal", {"statement": "A.", "check": {"kind": "code"}}, "needs a pattern"),
        ("get_rules_for_context", {"limit": 0}, "limit"),
    ],
)
def test_a_wrong_call_is_told_its_cause(agent, tool, arguments, cause) -> None:
    assert cause in agent.refusal(tool, **arguments)
