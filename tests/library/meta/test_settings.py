import pytest

from tests.library.meta.steps import configure, step, verdicts
from tests.projections.search.servers import closed_port
from tests.support.cli import finished
from tests.support.cluster import PATIENCE_SECONDS

SPEND = {"name": "cap", "metric": "spend", "comparator": "gt", "threshold": 5}
BUILT_IN = "rulewheel.meta.agent_rules"


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (["high_fail_rte"], "did you mean high_fail_rate?"),
        ([{"name": "budget_drift", "params": {"treshold": 1}}], "did you mean threshold?"),
        ([{"name": "budget_drift", "params": {"threshold": "nan"}}], "threshold is wrong"),
        ([{"name": "high_fail_rate", "params": {"threshold": 30}}], "less than or equal to 1"),
        ([{"name": "budget_drift", "threshold": 1}], "belongs under params"),
        ([{"name": "budget_drift", "severty": "fail"}], "did you mean severity?"),
        (["idle_rule", "idle_rule"], "idle_rule is listed twice"),
        ([SPEND | {"metric": "spent"}], "did you mean spend?"),
        ([SPEND | {"comparator": ""}], "needs a comparator"),
        ([{"name": "x", "import": "absent_module:X"}], "No module named 'absent_module'"),
        ([{"name": "x", "import": f"{BUILT_IN}:BudgetDrif"}], "did you mean BudgetDrift?"),
        ([{"name": "x", "import": f"{BUILT_IN}:BudgetDrift", "params": {"budgt": 1}}], "budget?"),
        ([{"name": "x", "import": "json:loads"}], "it is no meta rule"),
    ],
)
def test_a_wrong_rule_is_refused_before_any_step(cli, rules, cause):
    configure(cli, *rules)
    result = cli.run("meta", "run")
    assert (result.code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize("command", [("serve", "--port", "0"), ("worker", "--metrics-port", "0")])
def test_a_server_does_not_start_with_an_unknown_rule(cli, command):
    configure(cli, "idel_rule")
    with closed_port() as nowhere:
        process = cli.using(kafka_servers=nowhere.removeprefix("http://")).start(*command)
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
        result = finished(process)
    assert result.code == 2
    assert "did you mean idle_rule?" in result.stderr


def test_a_wrong_rule_stops_no_other_work(cli):
    configure(cli, "idel_rule", enabled=True)
    assert "did you mean idle_rule?" in cli.ok("record", "task", "failed").stderr


def test_rules_can_be_switched_off_and_listed(cli):
    configure(cli, SPEND, {"name": "idle_rule", "enabled": "false", "params": ""})
    assert list(verdicts(step(cli))) == ["cap"]
    listed = cli.ok("meta", "rules", "--json").json["items"]
    assert [(one["name"], one["kind"]) for one in listed if one["enabled"]] == [
        ("cap", "declarative")
    ]
    assert len(listed) == 7


def test_a_variable_holds_the_setting_as_json(cli):
    assert list(verdicts(step(cli.using(meta_loop='{"rules": ["idle_rule"]}')))) == ["idle_rule"]
    result = cli.using(meta_loop="{").run("meta", "run")
    assert result.code == 2
    assert "a JSON object" in result.stderr
