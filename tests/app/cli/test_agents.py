import pytest

from tests.app.mcp.client import over_stdio
from tests.support.cli import Cli
from tests.support.samples import MISTAKE, utcnows


@pytest.mark.usefixtures("repository")
@pytest.mark.in_a_cluster_too
def test_a_repository_that_is_set_up_serves_its_rules_from_sound_stores(cli: Cli) -> None:
    cli.ok("init", "--agent=cursor", "--no-backfill")
    rule_id = cli.learn(utcnows())

    with over_stdio(cli) as agent:
        assert [rule["id"] for rule in agent.call("search_rules", query="utcnow")["rules"]] == [
            rule_id
        ]
        files = [{"path": "app/a.py", "content": MISTAKE}]
        (warning,) = agent.call("evaluate_compliance", files=files)["warnings"]
        agent.call("challenge_verdict", finding_id=warning["id"], reason="It must stay naive.")

    checks = {c["check"]: c["status"] for c in cli.run("doctor", "--json").json["checks"]}
    stores = ["database", "bundle", *["kafka"] * ("RULEWHEEL_KAFKA_SERVERS" in cli.variables)]
    assert "problem" not in [checks[name] for name in stores]
