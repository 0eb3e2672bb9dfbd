"""The consumer group's lag under a producer of ten transactions a second, a third of them aborted.

Usage: python -m benchmarks.transactions [SECONDS]
"""

import json
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

from kafka import KafkaConsumer, KafkaProducer

from rulewheel.events.envelope import Topic
from tests.app.http.api import event
from tests.support.cluster import cluster
from tests.support.stacks import own_stack

RATE = 10


def run(team, seconds):
    """The lag every five seconds, in offsets, and the numbers of the committed events."""
    name, options = team.broker.name_of(Topic.VERDICTS), team.broker.client_options()
    lags, kept = [], set()
    with (
        closing(KafkaProducer(**options, transactional_id=team.namespace)) as producer,
        closing(KafkaConsumer(**options, group_id=f"{team.namespace}-verdicts")) as group,
    ):
        producer.init_transactions()
        start = time.monotonic()
        for number in range(1, seconds * RATE + 1):
            sent = event(str(number), "tool.failed", tool="x") | {"project": "shop"}
            producer.begin_transaction()
            place = producer.send(name, json.dumps(sent).encode(), b"key").get(30)
            (producer.commit_transaction if number % 3 else producer.abort_transaction)()
            kept |= {str(number)} if number % 3 else set()
            if number % (5 * RATE) == 0:
                lags.append(place.offset + 1 - (group.committed(place.topic_partition) or 0))
            time.sleep(max(0, start + number / RATE - time.monotonic()))
        print(f"{seconds * RATE / (time.monotonic() - start):.1f} transactions a second")
    return lags, kept


if __name__ == "__main__":
    with (
        own_stack("transactions", ("postgres", "kafka")),
        tempfile.TemporaryDirectory() as folder,
        redirect_stdout(sys.stderr),
        cluster(Path(folder)) as team,
    ):
        lags, kept = run(team, int(sys.argv[1]) if sys.argv[1:] else 30)
        cli = team.cli.using(project="shop")
        cli.ok("drain")
        stored = map(json.loads, cli.ok("export").stdout.splitlines())
        applied = {one["id"] for one in stored if one["source"] == "tests"}
    print(f"Lag in offsets, every five seconds: {lags}")
    print(f"Lost: {len(kept - applied)}. Aborted and applied: {len(applied - kept)}.")
    sys.exit(applied != kept)
