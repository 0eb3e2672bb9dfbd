from rulewheel.events.envelope import Topic
from rulewheel.events.wire import decode
from tests.support.pipeline import PROJECT, Pipeline, captured, verdict
from tests.support.samples import remark


def test_records_come_in_order_and_again_until_acknowledged(pipeline: Pipeline) -> None:
    inbox, events = pipeline.inbox, [captured(remark(number)) for number in (2, 0, 1)]
    inbox.append([verdict("rule", "change", []), *events])
    inbox.append(events)
    assert inbox.backlog() == {PROJECT: 4}
    first = inbox.peek(Topic.CORRECTIONS, 2)
    assert [decode(record.value) for record in first] == events[:2]
    assert inbox.peek(Topic.CORRECTIONS, 2) == first
    inbox.acknowledge(first)
    assert [decode(record.value) for record in inbox.peek(Topic.CORRECTIONS, 9)] == events[2:]


def test_a_late_acknowledgement_does_not_take_a_newer_record(pipeline: Pipeline) -> None:
    inbox = pipeline.inbox
    inbox.append([captured(remark(0))])
    seen = inbox.peek(Topic.CORRECTIONS, 1)
    inbox.acknowledge(seen)
    inbox.append([captured(remark(1))])
    inbox.acknowledge(seen)
    assert inbox.backlog() == {PROJECT: 1}
