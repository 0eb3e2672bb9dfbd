"""The Faust agents: one app and one consumer group to a topic, so that none holds up another."""

import asyncio
import gc
from collections.abc import Sequence
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, Protocol

import faust

from rulewheel.batches import batches
from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record, records_in
from rulewheel.kafka.broker import Broker
from rulewheel_streams.metrics import stage_of
from rulewheel_streams.runners.faust_transport import Transport

# Someone is waiting for a correction or a command. Verdicts are many, and gain by full batches.
_GATHER_SECONDS, _GATHER_VERDICTS_SECONDS = 0.05, 0.4
_SECONDS_TO_STOP, _FETCHES_AT_ONCE = 10, 16
_GENERATION = attrgetter("generation_id")


class Sink(Protocol):
    def is_full(self) -> bool: ...

    def take(self, records: Sequence[Record], generation: object) -> None:
        """It returns at once. Within a generation, no record is left out."""

    def reached(self, partition: int) -> int | None:
        """The offset to commit."""


class _App(faust.App):
    sink: Sink

    def _init_fixups(self) -> list[Any]:
        """None, or DJANGO_SETTINGS_MODULE would load another program into the worker."""
        return []

    def _new_transport(self) -> Transport:
        return Transport(self.conf.broker_consumer, self)


def agent_app(broker: Broker, topic: Topic, batch_size: int, sink: Sink, folder: Path) -> faust.App:
    app = _App(
        f"{broker.namespace}-{stage_of(topic)}",
        broker=[f"kafka://{address}" for address in broker.addresses],
        broker_credentials=_credentials(broker),
        broker_commit_interval=1.0,
        broker_heartbeat_interval=1.0,
        broker_session_timeout=10.0,
        broker_rebalance_timeout=20.0,
        broker_request_timeout=30.0,
        broker_max_poll_records=batch_size,
        consumer_auto_offset_reset="earliest",
        stream_buffer_maxsize=_FETCHES_AT_ONCE,
        stream_recovery_delay=0,
        stream_wait_empty=False,  # a rebalance waits for no batch
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        env={},  # or it would obey other programs' variables, such as BROKER_URL
        datadir=folder / stage_of(topic),
    )
    app.sink = sink
    # Raw bytes: Faust stalls on a value that it cannot decode, and loses the one before it.
    source = app.topic(
        broker.name_of(topic), key_serializer="raw", value_serializer="raw", allow_empty=True
    )

    within = _GATHER_VERDICTS_SECONDS if topic is Topic.VERDICTS else _GATHER_SECONDS

    this_app = object()

    async def consume(stream: Any) -> None:
        try:
            async for fetches in stream.noack_take(_FETCHES_AT_ONCE, within=within):
                for generation, own in groupby((e.message for e in fetches), _GENERATION):
                    for messages in batches(chain(*(one.value for one in own)), batch_size):
                        while sink.is_full():
                            await asyncio.sleep(within)
                        sink.take(records_in(topic, messages), (this_app, generation))
                for event in fetches:  # this only frees them: the sink says what is committed
                    await stream.ack(event)
        except Exception as error:  # noqa: BLE001 - Faust would go on, and leave the batch out
            await app.crash(error)

    app.agent(source, name=stage_of(topic))(consume)
    # With its buffer nearly full, Faust pauses the partitions and sleeps a whole second, long
    # after the buffer has run dry. A full buffer holds the fetcher back by itself.
    app.consumer.on_buffer_full = lambda _: None  # type: ignore[method-assign,assignment]
    return app


async def end_app(app: Any, starting: asyncio.Future[None]) -> None:
    """However far it has come. Its consumer must leave the group, or its partitions would wait."""
    starting.cancel()
    stopping = asyncio.ensure_future(app.stop())
    await asyncio.wait([stopping], timeout=_SECONDS_TO_STOP)
    thread = app.consumer._thread
    if thread._consumer and thread.thread_loop.is_running():
        asyncio.run_coroutine_threadsafe(thread._consumer.stop(), thread.thread_loop)


def calm_the_collector() -> None:
    """Buffered records outlive young collections, and each full one would walk every module."""
    gc.freeze()
    gc.set_threshold(50_000)


def _credentials(broker: Broker) -> Any:
    if broker.uses_sasl:
        return faust.SASLCredentials(
            username=broker.user,
            password=broker.password,
            mechanism=broker.sasl_mechanism,
            ssl_context=broker.tls(),
        )
    return broker.tls()
