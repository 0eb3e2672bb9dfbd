import pytest

from tests.support.cli import Cli
from tests.support.samples import day, lines, timeout, utcnow, utcnows


@pytest.fixture
def rule(cli: Cli) -> str:
    return cli.using(at=day(10)).learn(utcnows())


def gate(cli: Cli, on_day: int) -> tuple[int, dict]:
    result = cli.using(at=day(on_day)).run("recurrence", "--check", "--json")
    return result.code, result.json


def test_the_gate_fails_on_a_recurrence_once_the_rule_is_a_week_old(cli: Cli, rule: str) -> None:
    cli.ingest([utcnow(5)])  # it arrives after the approval, but occurred before
    assert gate(cli, 30)[0] == 0
    cli.ingest([utcnow(12)], "--no-wait")
    assert gate(cli, 16)[0] == 0
    code, result = gate(cli, 18)
    assert (code, [r["correction_id"] for r in result["items"][0]["recurrences"]]) == (
        1,
        ["utcnow-12"],
    )
    assert cli.run("recurrence").code == 0


def test_the_gate_counts_only_since_the_last_revision(cli: Cli, rule: str) -> None:
    cli.ingest([utcnow(12)])
    cli.using(at=day(13)).ok(
        "rules", "edit", rule, "--statement", "Never call utcnow.", "--reason", "Plainer."
    )
    assert gate(cli, 30)[0] == 0
    cli.ingest([utcnow(14)])
    assert gate(cli, 30)[0] == 1


@pytest.mark.in_a_cluster_too
def test_a_recurrence_says_whether_the_rule_was_not_delivered_or_not_enough(
    cli: Cli, rule: str
) -> None:
    cli.using(at=day(11)).ok("rules", "edit", rule, "--scope", "app/", "--reason", "Only there.")
    cli.ingest([utcnow(12), utcnow(13, path="tools/stamp.py")])
    causes = [one["cause"] for one in gate(cli, 30)[1]["items"][0]["recurrences"]]
    assert causes == ["improve_existing", "adjust_scope"]
    assert "tools/stamp.py: the rule was not delivered" in cli.ok("recurrence").stdout


@pytest.mark.embedded_only
def test_the_allowlist_needs_a_reason_and_cannot_silence_a_fault_of_the_count(
    cli: Cli, rule: str
) -> None:
    cli.ingest([utcnow(12)])
    cli.write({"rulewheel.yaml": f"recurrence_allowlist:\n  {rule[:8]}:\n"})
    assert cli.run("recurrence", "--check").code == 2
    cli.write(
        {"rulewheel.yaml": f"recurrence_allowlist:\n  {rule[:8]}: A migration is under way.\n"}
    )
    assert gate(cli, 30)[0] == 0
    cli.run("ingest", "-", stdin=lines([{"path": "a.py", "before": "x = 1\n"}]))
    code, result = gate(cli, 30)
    assert (code, result["items"][0]["fails"]) == (1, False)
    assert "1 correction set aside" in result["faults"][0]


def test_the_gate_never_passes_for_a_project_that_is_unknown(cli: Cli) -> None:
    code, result = gate(cli, 30)
    assert (code, "unknown here" in result["faults"][0]) == (1, True)


@pytest.mark.embedded_only
def test_a_quiet_time_is_too_little_data_and_a_busy_one_shows_the_fall(cli: Cli) -> None:
    cli.ingest(utcnows(8))
    cli.using(at=day(20)).approve(cli.only("proposals")["id"])
    cli.ingest(timeout(number) for number in range(12))

    def effect() -> dict:
        return cli.using(at=day(80)).ok("report", "--json").json["items"][0]["effect"]

    assert (effect()["trend"], effect()["interval"]) == ("too_little_data", None)
    cli.ingest(timeout(number) for number in range(21, 45))
    assert (effect()["trend"], effect()["reason"]) == ("too_little_data", "the rule was never used")
    cli.write({"app.py": "x = 1\n"})
    cli.using(at=day(21)).ok("check", "app.py")
    assert effect() == {
        "sources": ["ingest"],
        "reason": None,
        "trend": "fell",
        "unit": "other corrections",
        "before": {"corrections": 8, "activity": 12},
        "after": {"corrections": 0, "activity": 24},
        "ratio": 0,
        "interval": [0, 0.293],  # (0.025 ** (-1 / 8) - 1) * 12 / 24
    }


@pytest.mark.in_a_cluster_too
def test_the_funnel_is_split_by_source(cli: Cli, rule: str) -> None:
    cli.ingest([utcnow(12), *(timeout(number) for number in range(3))])
    cli.using(at=day(28)).ok("rules", "add", "Write the changelog entry.")
    report = cli.using(at=day(30)).ok("report", "--json").json
    funnel = {one["source"]: one for one in report["funnel"]}
    assert list(funnel) == ["all", "person", "ingest"]
    assert funnel["person"]["emitted_7_days"] == funnel["all"]["emitted_7_days"] == 1
    assert funnel["ingest"] == {
        "source": "ingest",
        "corrections": 7,
        "proposals": 2,
        "emitted_7_days": 0,
        "promoted": 0.5,
        "dismissed": 0,
        "orphaned_14_days": 1,
        "rules_with_recurrence": 1,
        "down_weighted_signals": {},
        "warnings": ["emitted_7_days", "orphaned_14_days", "rules_with_recurrence"],
    }


@pytest.mark.embedded_only
def test_what_recurred_while_a_rule_was_retired_does_not_fail_it(cli: Cli, rule: str) -> None:
    cli.using(at=day(11)).ok("rules", "retire", rule, "--reason", "It is done.")
    cli.ingest([utcnow(12)])
    cli.using(at=day(13)).ok("rules", "restore", rule, "--reason", "It is back.")
    assert gate(cli, 30)[0] == 0
    cli.ingest([utcnow(14)])
    assert gate(cli, 30)[0] == 1
