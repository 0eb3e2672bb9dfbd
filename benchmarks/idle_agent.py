"""A Faust agent that does nothing: the ceiling for a worker. Prints its records a second.

It has the settings, the batches and the acknowledgements of a real one.
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from rulewheel.events.envelope import Topic
from rulewheel.kafka.broker import Broker
from rulewheel_streams.runners.faust_agents import agent_app, calm_the_collector


async def main(servers, namespace, total):
    marks = []

    reached = {}

    def count(records, _generation):
        reached[records[-1].partition] = records[-1].offset + 1
        marks.append((time.monotonic(), (marks[-1][1] if marks else 0) + len(records)))
        if marks[-1][1] >= total:
            start = next(mark for mark in marks if mark[1] >= total / 10)
            print((marks[-1][1] - start[1]) / (marks[-1][0] - start[0]), flush=True)
            os._exit(0)

    sink = SimpleNamespace(is_full=lambda: False, take=count, reached=reached.get)
    calm_the_collector()
    folder = Path(tempfile.mkdtemp())
    await agent_app(Broker(servers, namespace), Topic.VERDICTS, 2000, sink, folder).start()
    await asyncio.sleep(3600)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
