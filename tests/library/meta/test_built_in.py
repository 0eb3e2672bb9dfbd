from datetime import timedelta

import pytest

from rulewheel.meta import MetaRule, registry
from rulewheel.meta.declarative import METRICS, DeclarativeRule


@pytest.fixture
def run(run_meta_rule):
    return lambda name, **params: run_meta_rule(registry.create(name, **params))


@pytest.mark.parametrize("name", list(registry))
def test_no_data_is_never_a_pass(run, name):
    assert isinstance(registry.create(name), MetaRule)
    assert (run(name).severity, run(name).reason) == ("skip", "no_observations")


@pytest.mark.parametrize(("failed", "severity"), [(3, "pass"), (4, "fail"), (6, "fail")])
def test_the_fail_rate_is_of_the_last_hour(run, meta_history, failed, severity):
    meta_history.task("failed", times=failed, minutes_ago=59)
    meta_history.task("succeeded", times=10 - failed)
    meta_history.task("failed", times=50, minutes_ago=60)
    meta_history.task("failed", times=50, minutes_ago=-1)
    verdict = run("high_fail_rate")
    assert (verdict.severity, verdict.details["ratio"]) == (severity, failed / 10)
    assert run("high_fail_rate", min_outcomes="11").reason == "too_few_observations"


def test_spend_drifts_only_against_a_budget(run, meta_history):
    meta_history.spend(50)
    assert run("budget_drift").reason == "no_budget"
    meta_history.spend(1.15, budget=1)
    assert run("budget_drift").severity == "pass"
    assert run("budget_drift", threshold="0.1").severity == "fail"
    assert run("budget_drift", budget="10").details["spent"] == 51.15


def test_only_one_agents_failures_of_one_call_are_repeats(run, meta_history):
    for agent, call in [("a", "make"), ("b", "make"), ("a", "ls")]:
        meta_history.tool_failure("Bash", call=call, agent=agent, times=5)
    assert run("repeated_tool_failure").severity == "pass"
    meta_history.tool_failure("Bash", call="make", agent="b")
    verdict = run("repeated_tool_failure")
    assert verdict.severity == "fail"
    assert [(one["agent"], one["failures"]) for one in verdict.details["repeated"]] == [("b", 6)]


def test_a_recent_recurrence_fails(run, meta_history):
    meta_history.rule("Never delivered.")
    assert run("rule_recurrence").severity == "skip"
    meta_history.rule("Once.", recurrences=[meta_history.now - timedelta(31)])
    assert run("rule_recurrence").severity == "pass"
    (found,) = run("rule_recurrence", days=40).details["rules"]
    assert (found["statement"], found["recurrences"]) == ("Once.", 1)


def test_noise_needs_enough_judgements(run, meta_history):
    meta_history.rule("Barely judged.", false_findings=2)
    assert run("noisy_rule").reason == "too_few_observations"
    meta_history.rule("At the limit.", true_findings=9, false_findings=1)
    assert run("noisy_rule").severity == "pass"
    (found,) = run("noisy_rule", threshold="0").details["rules"]
    assert found["false_positive_rate"] == 0.1


def test_a_young_or_used_rule_is_not_idle(run, meta_history):
    meta_history.rule("Young.", days_old=89)
    meta_history.rule("Used.", days_old=400, last_active=meta_history.now)
    assert run("idle_rule").severity == "pass"
    idle = meta_history.rule("Idle.", days_old=91)
    assert [one.rule_id for one in run("idle_rule").proposals] == [idle.rule_id]


def test_each_metric_has_its_value(run_meta_rule, meta_history):
    def verdicts():
        return {name: run_meta_rule(DeclarativeRule("r", name, "gt", 99, 60)) for name in METRICS}

    assert {verdict.severity for verdict in verdicts().values()} == {"skip"}
    meta_history.task("failed")
    meta_history.task("succeeded", times=3)
    meta_history.tool_failure("Bash", times=2)
    meta_history.tool_failure("Edit")
    meta_history.spend(30, budget=20)
    meta_history.rule("A.", true_findings=4, false_findings=1, recurrences=[meta_history.now])
    assert {name: verdict.details["value"] for name, verdict in verdicts().items()} == {
        "task_count": 4,
        "failed_tasks": 1,
        "fail_rate": 0.25,
        "tool_failures": 3,
        "tool_repeats": 2,
        "spend": 30,
        "budget_drift": 0.5,
        "recurrences": 1,
        "false_positive_rate": 0.2,
    }


def test_a_declarative_rule_fails_when_its_comparison_holds(run_meta_rule, meta_history):
    def failing():
        rules = [
            DeclarativeRule(comparator, "task_count", comparator, 2, 60)
            for comparator in ("lt", "le", "gt", "ge", "eq", "ne")
        ]
        return {rule.name for rule in rules if run_meta_rule(rule).severity == "fail"}

    assert failing() == {"lt", "le", "ne"}
    meta_history.task("failed", times=2)
    assert failing() == {"le", "ge", "eq"}
