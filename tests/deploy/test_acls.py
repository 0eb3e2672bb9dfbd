"""`benchmarks/acls.py` tries these grants on a broker. That is too slow for every change."""

from rulewheel.events.envelope import Topic
from tests.support.acls import documented_grants


def test_the_manual_grants_workers_something_on_every_topic_and_only_maintainers_approve() -> None:
    grants = [
        (who, does, f"rulewheel.{on}")
        for who, does, on, groups in documented_grants()
        if not groups
    ]
    assert {topic for who, _, topic in grants if who == "worker"} == set(Topic)
    assert [who for who, *grant in grants if grant == ["Write", Topic.APPROVALS]] == ["maintainer"]
