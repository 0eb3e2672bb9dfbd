from datetime import UTC, datetime, timedelta

from tests.library.meta.steps import configure, past, step, verdicts


def at(cli, minutes):
    return cli.using(at=(datetime(2030, 1, 1, 6, tzinfo=UTC) + timedelta(minutes=minutes)))


def severities(cli):
    return [one["verdicts"][0]["severity"] for one in reversed(past(cli)["items"])]


def test_nothing_is_scheduled_until_it_is_enabled(cli):
    cli.ok("record", "task", "failed")
    assert past(cli)["total"] == 0


def test_a_step_falls_due_each_interval_and_only_news_is_journaled(cli):
    configure(cli, "high_fail_rate", enabled=True)
    assert "high_fail_rate fails" in at(cli, 0).ok("record", "task", "failed").stderr
    for _ in range(3):
        at(cli, 14).ok("record", "task", "succeeded")
    assert severities(cli) == ["fail"]
    for minutes in (15, 30, 45, 120, 135, 5000):
        at(cli, minutes).ok("drain")
    assert severities(cli) == ["fail", "pass", "skip"]


def test_new_activity_makes_changed_details_news(cli):
    configure(cli, "high_fail_rate", enabled=True)
    for minutes in (0, 20):
        at(cli, minutes).ok("record", "task", "failed")
    assert [one["verdicts"][0]["details"]["total"] for one in past(cli)["items"]] == [2, 1]


def test_a_clock_that_was_set_back_does_not_stall_the_schedule(cli):
    configure(cli, "high_fail_rate", enabled=True)
    at(cli, 99_000).ok("drain")
    at(cli, 0).ok("record", "task", "failed")
    assert severities(cli) == ["skip", "fail"]


def test_a_step_by_hand_stands_for_the_scheduled_one(cli):
    configure(cli, "high_fail_rate", enabled=True)
    cli.ok("record", "task", "failed", "--no-wait")
    assert verdicts(step(cli))["high_fail_rate"]["severity"] == "fail"
    assert past(cli)["total"] == 1
