import pytest

from tests.app.hooks.agents import NOW, UTCNOW, Agent


@pytest.mark.in_a_cluster_too
def test_a_typed_correction_becomes_a_rule_that_changes_the_next_command(cli, repository):
    agent = Agent(cli)
    assert agent.runs("npm install") == {}

    agent.hears("no, use pnpm instead of npm")
    cli.approve(cli.only("proposals")["id"])

    assert agent.runs("npm test").input == {"command": "pnpm test"}
    agent.hears("Thanks")
    agent.send("SessionEnd")
    assert cli.only("findings")["basis"] == "kept"


def test_edits_after_the_agent_become_a_rule_that_it_then_follows(cli, repository):
    agent = Agent(cli)
    for name in ("orders", "refunds", "tickets"):
        agent.writes(f"{name}.py", UTCNOW.replace("seen", name))
        agent.stops()
        cli.write({f"{name}.py": NOW.replace("seen", name)})
        agent.hears("Next")
    cli.approve(cli.only("proposals")["id"])

    assert "now(UTC)" in agent.writes("parcels.py", UTCNOW).context
    agent.edits("parcels.py", "utcnow()", "now(UTC)")

    assert cli.only("findings")["basis"] is None
    repository.commit({"parcels.py": NOW})
    assert cli.only("findings")["basis"] == "kept"
