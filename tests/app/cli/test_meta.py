import pytest

from tests.library.meta.steps import configure, fail_tool, guidance, past, step, verdicts


@pytest.mark.in_a_cluster_too
def test_activity_counts_by_its_own_time_and_once_for_each_id(cli):
    noon = cli.using(at="2030-01-01T12:00")
    for outcome in ("failed", "failed", "succeeded"):
        noon.ok("record", "task", outcome, "--no-wait")
    for _ in range(2):
        noon.ok("record", "task", "succeeded", "--id", "run-1")
        noon.ok("record", "spend", "12", "--budget", "10", "--id", "run-1")
    cli.using(at="2030-01-01T10:00").ok("record", "task", "failed")
    found = verdicts(step(noon))
    assert found["high_fail_rate"]["details"]["ratio"] == 0.5
    assert found["budget_drift"]["details"]["spent"] == 12
    assert [noon.run("record", "spend", bad).code for bad in ("nan", "inf")] == [2, 2]


@pytest.mark.in_a_cluster_too
def test_a_failing_gate_holds_a_proposal_back_and_it_then_enters_once(cli, other):
    fail_tool(cli, 6)
    cli.ok("record", "task", "failed")
    configure(cli, "repeated_tool_failure", {"name": "high_fail_rate", "severity": "fail"})
    blocked = step(cli, code=1)
    assert (blocked["blocked_by"], blocked["proposals"]) == (["high_fail_rate"], [])
    assert cli.items("proposals") == []

    configure(cli, "repeated_tool_failure", "high_fail_rate")
    (proposal,) = step(cli)["proposals"]
    assert [proposal] == blocked["blocked_proposals"]
    assert cli.only("proposals")["id"] == proposal["id"]
    cli.ok("proposals", "dismiss", proposal["id"])
    assert step(cli)["proposals"] == cli.items("proposals") == []

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    assert (other.digest(), past(other)) == (cli.digest(), past(cli))


def test_an_idle_rule_is_retired_once_a_person_approves(cli):
    rule_id = guidance(cli.using(at="2030-01-01"))
    cli.using(at="2030-02-01").ok("record", "delivery", rule_id[:6], "--conversation", "c")
    assert cli.run("record", "delivery", "absent", "--conversation", "c").code == 1
    assert verdicts(step(cli.using(at="2030-04-15")))["idle_rule"]["severity"] == "pass"
    later = cli.using(at="2030-06-01")
    (proposal,) = step(later)["proposals"]
    assert len(cli.items("rules")) == 1
    later.approve(proposal["id"])
    assert cli.items("rules") == []
