"""The Faust agents: one app and one consumer group to a topic, so that none holds up another."""

import asyncio
import gc
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import faust
import structlog

from rulewheel.events.envelope import Topic
from rulewheel.events.log import Record, records_in
from rulewheel.kafka.broker import Broker
from rulewheel_streams.metrics import stage_of
from rulewheel_streams.runners.faust_transport import Transport

CRASHED = 70
# Someone is waiting for a correction or a command. Verdicts are many, and gain by full batches.
_GATHER_SECONDS, _GATHER_VERDICTS_SECONDS = 0.05, 0.4
_log = structlog.get_logger()


class _App(faust.App):
    def _init_fixups(self) -> list[Any]:
        """None, or DJANGO_SETTINGS_MODULE would load another program into the worker."""
        return []

    def _new_transport(self) -> Transport:
        return Transport(self.conf.broker_consumer, self)


def agent_app(
    broker: Broker,
    topic: Topic,
    batch_size: int,
    handle: Callable[[Sequence[Record]], None],
    folder: Path,
) -> faust.App:
    """`handle` runs in a thread, and returns only once the batch is committed."""
    app = _App(
        f"{broker.namespace}-{stage_of(topic)}",
        broker=[f"kafka://{address}" for address in broker.addresses],
        broker_credentials=_credentials(broker),
        broker_commit_interval=1.0,
        broker_heartbeat_interval=1.0,
        broker_session_timeout=10.0,
        broker_max_poll_records=batch_size,
        consumer_auto_offset_reset="earliest",
        stream_buffer_maxsize=2 * batch_size,
        stream_recovery_delay=0,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
        env={},  # or it would obey other programs' variables, such as BROKER_URL
        datadir=folder / stage_of(topic),
    )
    # Raw bytes: Faust stalls on a value that it cannot decode, and loses the one before it.
    source = app.topic(
        broker.name_of(topic), key_serializer="raw", value_serializer="raw", allow_empty=True
    )

    within = _GATHER_VERDICTS_SECONDS if topic is Topic.VERDICTS else _GATHER_SECONDS

    async def commit(stream: Any, batch: list[Any]) -> None:
        try:
            records = records_in(topic, (event.message for event in batch))
            await asyncio.to_thread(handle, records)
            for event in batch:
                await stream.ack(event)
        except BaseException as error:  # noqa: BLE001
            # Faust would go on, and commit an offset past the batch. Only dying is safe.
            _log.error("batch_abandoned", topic=topic.value, cause=repr(error))
            os._exit(CRASHED)

    in_flight: list[asyncio.Task[None]] = []

    async def consume(stream: Any) -> None:
        # The next batch gathers while the database is busy, but starts only after this one.
        async for batch in stream.noack_take(batch_size, within=within):
            if in_flight:
                await asyncio.shield(in_flight[0])
            in_flight[:] = [asyncio.create_task(commit(stream, batch))]

    app.agent(source, name=stage_of(topic))(consume)
    # With its buffer nearly full, Faust pauses the partitions and sleeps a whole second, long
    # after the buffer has run dry. A full buffer holds the fetcher back by itself.
    app.consumer.on_buffer_full = lambda _: None  # type: ignore[method-assign,assignment]
    return app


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
