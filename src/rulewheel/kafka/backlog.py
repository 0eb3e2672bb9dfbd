"""How many records wait on a topic, and since when."""

from collections.abc import Mapping
from dataclasses import dataclass
from time import time

from rulewheel.events.envelope import Topic
from rulewheel.kafka.topics import TopicReader


@dataclass(frozen=True)
class Backlog:
    """`seconds` is the oldest's age, by the time that its producer stamped on it."""

    count: int
    seconds: float


def backlog_of(reader: TopicReader, topic: Topic, handled: Mapping[int, int]) -> Backlog:
    """`handled` has each partition's next offset.

    A transaction's marker has an offset, but is no record. So each partition's first fetch is
    counted by its records, and only what lies beyond it by offsets.
    """
    now, ends, count, age = time(), reader.ends(topic), 0, 0.0
    for partition, first in reader.beginnings(topic).items():
        start, end = max(first, handled.get(partition, 0)), ends[partition]
        if start < end:
            stamps, reached = reader.first_stamps(topic, partition, start, end)
            count += len(stamps) + max(0, end - reached)
            age = max([age, *(now - stamp / 1000 for stamp in stamps if stamp > 0)])
    return Backlog(count, age)
