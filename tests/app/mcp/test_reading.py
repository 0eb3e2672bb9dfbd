from tests.app.cli.test_learn import SAID, STATEMENT, checked
from tests.app.hooks.agents import Agent
from tests.app.http.api import bearer
from tests.app.mcp.client import listening, over_http, over_stdio
from tests.support.repository import Repository
from tests.support.samples import remark


def test_a_correction_typed_a_moment_ago_becomes_a_previewed_proposal(cli):
    Repository(cli.folder)
    cli.ok("init", "--agent", "claude", "--no-backfill")
    cli.ingest(remark(n, f"no, not like number {n}") for n in range(25))
    with over_stdio(cli) as agent:
        Agent(cli).hears("No, that's wrong. I told you the suite was red")
        found = agent.call("get_reading_tasks")
        (task,) = found["items"]
        assert (found["total"], "lessons" in found["schema"]["properties"]) == (2, True)

        wrong = {"lessons": [checked(quote="always test")]}
        refusal = agent.refusal("answer_reading_task", task_id=task["id"], answer=wrong)
        assert "not in the text of item 1" in refusal
        made = agent.call(
            "answer_reading_task", task_id=task["id"], answer={"lessons": [checked()]}
        )

    (preview,) = made["proposals"]
    assert (preview["statement"], len(preview["evidence"]), made["tasks_left"]) == (STATEMENT, 1, 1)
    assert cli.run("proposals", "approve", preview["id"]).code == 1


def test_no_client_is_told_that_the_reading_tools_are_harmless(cli):
    with over_stdio(cli) as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
    hints = [tool.annotations for tool in tools if "reading" in tool.name]
    assert [(one.read_only_hint, one.destructive_hint) for one in hints] == [(False, True)] * 2


def test_over_http_only_a_maintainer_gets_or_answers_tasks(cli, tmp_path):
    shop = cli.using(project="shop")
    shop.ok("correct", SAID)
    tokens = {role: bearer(shop, role, role) for role in ("reader", "producer", "maintainer")}
    with listening(shop, tmp_path / "log") as url:
        with over_http(url, tokens.pop("maintainer")) as agent:
            (task,) = agent.call("get_reading_tasks")["items"]
        assert task["evidence"][0]["text"] == SAID
        for token in tokens.values():
            with over_http(url, token) as agent:
                assert "role maintainer" in agent.refusal("get_reading_tasks")
                refusal = agent.refusal("answer_reading_task", task_id=task["id"], answer={})
                assert "role maintainer" in refusal
