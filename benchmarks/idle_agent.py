"""A Faust agent that does nothing: the yardstick for a worker. Prints its records a second.

It is Faust as it comes, one message to a record, with a worker's batches and acknowledgements.
"""

import asyncio
import os
import sys
import tempfile
import time

import faust

from rulewheel.events.envelope import Topic
from rulewheel.kafka.broker import Broker
from rulewheel_streams.runners.faust_agents import calm_the_collector

BATCH = 2000


async def main(broker, total):
    app = faust.App(
        f"{broker.namespace}-idle",
        broker=[f"kafka://{address}" for address in broker.addresses],
        broker_commit_interval=1.0,
        broker_max_poll_records=BATCH,
        consumer_auto_offset_reset="earliest",
        stream_buffer_maxsize=2 * BATCH,
        stream_recovery_delay=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        datadir=tempfile.mkdtemp(),
    )
    source = app.topic(broker.name_of(Topic.VERDICTS), key_serializer="raw", value_serializer="raw")

    @app.agent(source, name="idle")
    async def count(stream):
        marks = [(0.0, 0)]
        async for batch in stream.noack_take(BATCH, within=0.4):
            marks.append((time.monotonic(), marks[-1][1] + len(batch)))
            if marks[-1][1] >= total:
                start = next(mark for mark in marks if mark[1] >= total / 10)
                print((marks[-1][1] - start[1]) / (marks[-1][0] - start[0]), flush=True)
                os._exit(0)
            for event in batch:
                await stream.ack(event)

    # Or it would sleep a second at each full buffer.
    app.consumer.on_buffer_full = lambda _: None  # type: ignore[method-assign,assignment]
    calm_the_collector()
    await app.start()
    await asyncio.sleep(3600)


if __name__ == "__main__":
    asyncio.run(main(Broker(sys.argv[1], sys.argv[2]), int(sys.argv[3])))
