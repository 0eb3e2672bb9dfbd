"""Faust's Kafka driver, mended for producers that use transactions.

Faust reads aborted records. It also commits only up to the first hole in the offsets, and each
transaction leaves one, so its commits fall ever further behind.
"""

import asyncio
from collections import defaultdict, deque
from typing import Any

from faust.transport.drivers import aiokafka
from faust.types import TP, Message


class _Thread(aiokafka.AIOKafkaConsumerThread):
    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> Any:
        consumer = super()._create_consumer(loop)
        consumer._isolation_level = "read_committed"  # Faust has no setting for it
        return consumer


class _Consumer(aiokafka.Consumer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._delivered: dict[TP, deque[int]] = defaultdict(deque)
        deliver = self.callback

        def note_and_deliver(message: Message) -> Any:
            delivered = self._delivered[message.tp]
            if not delivered or message.offset > delivered[-1]:  # else a rebalance repeats it
                delivered.append(message.offset)
            return deliver(message)

        self.callback = note_and_deliver

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    def _new_offset(self, tp: TP) -> int | None:
        """After the last record before which none that was delivered is still unacknowledged."""
        delivered, acked = self._delivered[tp], self._acked_index[tp]
        reached = self._committed_offset[tp] or 0  # another worker may have moved it
        while delivered and (delivered[0] < reached or delivered[0] in acked):
            reached = max(reached, delivered.popleft() + 1)
        self._acked[tp][:] = [offset for offset in acked if offset >= reached]
        acked.intersection_update(self._acked[tp])
        return reached or None

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """A hole is never delivered, so it needs no record."""


class Transport(aiokafka.Transport):
    Consumer = _Consumer
