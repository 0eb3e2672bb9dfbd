"""Faust's Kafka driver, mended for outages, for transactions and for speed.

Faust reads aborted records, crashes when a commit fails, and calls a dead broker ten times a
second. It commits what was acknowledged, up to the first hole in the offsets, and each transaction
leaves one. Here it commits what its app says is in the database.

Faust also spends more on passing a message along than a processor does on a verdict. So here one
message carries all that a fetch brought from one partition.
"""

import asyncio
from collections.abc import Mapping
from typing import Any

import structlog
from aiokafka import TopicPartition
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka
from faust.types import TP, ConsumerMessage

_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0
_log = structlog.get_logger()


class _Thread(aiokafka.AIOKafkaConsumerThread):
    def _create_consumer(self, loop: asyncio.AbstractEventLoop) -> Any:
        consumer = super()._create_consumer(loop)
        consumer._isolation_level = "read_committed"  # Faust has no setting for it
        _back_off(consumer._client)
        return consumer

    async def _commit(self, offsets: Mapping[TP, int]) -> bool:
        own = {TopicPartition(*tp): at for tp, at in offsets.items() if tp in self.assignment()}
        try:
            await self._ensure_consumer().commit(own)
        except KafkaError as error:  # the next commit makes up for it
            _log.warning("commit_failed", cause=type(error).__name__)
            return False
        return True


def _back_off(client: Any) -> None:
    connect, pauses = client._get_conn, dict[object, float]()

    async def connect_or_pause(node: object, **options: Any) -> Any:
        if (connection := await connect(node, **options)) is None:
            pauses[node] = min(2 * pauses.get(node, _FIRST_PAUSE / 2), _LONGEST_PAUSE)
            await asyncio.sleep(pauses[node])
        else:
            pauses.pop(node, None)
        return connection

    client._get_conn = connect_or_pause


class _Consumer(aiokafka.Consumer):
    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def _getmany(self, active_partitions: set[TP] | None, timeout: float) -> Any:
        fetched = await super()._getmany(active_partitions, timeout)
        return {tp: [records] for tp, records in fetched.items() if records}

    def _to_message(self, tp: TP, record: Any) -> ConsumerMessage:
        message = super()._to_message(tp, record[-1])
        message.key, message.value = None, record
        return message

    def _new_offset(self, tp: TP) -> int | None:
        self._acked[tp].clear()
        self._acked_index[tp].clear()
        app: Any = self.app
        return app.sink.reached(tp.partition) if tp in self.assignment() else None

    async def perform_seek(self) -> None:
        self._read_offset.clear()  # or, with no commit yet, it would drop what comes again
        await super().perform_seek()

    async def _add_gap(self, tp: TP, offset_from: int, offset_to: int) -> None:
        """A hole is never delivered, so it needs no record."""


class Transport(aiokafka.Transport):
    Consumer = _Consumer
