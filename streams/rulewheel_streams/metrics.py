"""What the processors count. No label holds a project, a rule or anything else unbounded."""

from prometheus_client import Counter, Histogram

from rulewheel.events.envelope import Topic

EVENTS = Counter("rulewheel_events", "Input events, by what became of them.", ["topic", "outcome"])
RETRIES = Counter("rulewheel_retries", "Times that a role had to wait and try again.", ["role"])
PROCESSING = Histogram(
    "rulewheel_processing_seconds",
    "Time spent on one batch, one draft or one page.",
    ["stage"],
    buckets=(0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
)


def stage_of(topic: Topic) -> str:
    return topic.removeprefix("rulewheel.")


def count_events(topic: Topic, outcome: str, count: int) -> None:
    EVENTS.labels(stage_of(topic), outcome).inc(count)


# A series must be seen at zero, or `increase` misses its first rise.
for _topic in (Topic.CORRECTIONS, Topic.VERDICTS, Topic.APPROVALS):
    for _outcome in ("applied", "duplicate", "dead_letter"):
        count_events(_topic, _outcome, 0)
