"""The cluster's runner: Faust agents for the input topics, and a thread for each other role."""

import asyncio
import os
import signal
from collections.abc import Callable, Collection, Mapping
from concurrent import futures
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TypeVar

import structlog

from rulewheel.deadlines import in_background
from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.kafka.broker import Broker
from rulewheel.kafka.producer import Producer
from rulewheel.kafka.topic_faults import small_topics
from rulewheel.kafka.topics import expiring_topics
from rulewheel.retry import through_outages
from rulewheel_projections.projection import Projection
from rulewheel_projections.sql.outbox import relay
from rulewheel_streams.context import Context
from rulewheel_streams.metrics import RETRIES
from rulewheel_streams.runners import followers
from rulewheel_streams.runners.faust_agents import agent_app, calm_the_collector, end_app
from rulewheel_streams.runners.intake import process
from rulewheel_streams.runners.lanes import Lanes
from rulewheel_streams.runners.overtaking import Overtaking
from rulewheel_streams.runners.purge import Purge
from rulewheel_streams.runners.skipped_input import InputOffsets
from rulewheel_streams.runners.vitals import State, Vitals

T = TypeVar("T")
# These are Faust agents. The other roles follow the steps that these commit.
_TOPIC_OF = {
    Role.CORRECTIONS: Topic.CORRECTIONS,
    Role.APPROVALS: Topic.APPROVALS,
    Role.VERDICTS: Topic.VERDICTS,
}
_PURGE = "purge"
_IDLE_SECONDS = {_PURGE: 2.0, Role.DRAFTING: 0.2, Role.JOBS: 5.0, Role.GITHUB: 1.0}
_USUAL_IDLE_SECONDS, _LONGEST_PAUSE, _GRACE_SECONDS = 0.5, 5.0, 20
# A verdict costs so little that the transaction would otherwise be most of the work.
_VERDICTS_TO_A_CORRECTION = 20
_log = structlog.get_logger()


@dataclass(frozen=True)
class Worker:
    context: Context
    broker: Broker
    producer: Producer
    projections: Mapping[str, Projection]
    batch_size: int
    stopping: Event
    read_merges: followers.Pass
    vitals: Vitals

    def run(self, roles: Collection[Role]) -> int:
        """Until SIGTERM or SIGINT. Returns the exit code."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.stopping.set())
        self._warn_of_expiry()
        calm_the_collector()
        overtaking = {role: Overtaking(self.vitals.trying(role)) for role in roles}
        passes = {r.value: one for r in roles if (one := self._pass_of(r, overtaking[r]))}
        if Role.OUTBOX in roles:  # beside it, since a purge waits for the broker
            purge = Purge(self.context.store, self.broker, self.producer, self.stopping)
            passes[_PURGE] = purge.one_pass
        agents = {role: overtaking[role] for role in roles if role in _TOPIC_OF}
        self.vitals.expect([*agents, *passes])
        following = [in_background(partial(self._follow, *item)) for item in passes.items()]
        with TemporaryDirectory(prefix="rulewheel-worker-") as folder:
            asyncio.run(self._run_agents(agents, Path(folder)))
        futures.wait(following, _GRACE_SECONDS)
        for role in overtaking.keys() - agents:
            overtaking[role].finish(_GRACE_SECONDS / 4)
        _log.info("stopped", code=0)
        return 0

    async def _run_agents(self, agents: Mapping[Role, Overtaking], folder: Path) -> None:
        started = {role: Event() for role in agents}
        running = [
            asyncio.create_task(self._run_agent(role, overtaking, started[role], folder))
            for role, overtaking in agents.items()
        ]
        is_said = False
        while not (self.stopping.is_set() or any(one.done() for one in running)):
            if not is_said and (is_said := all(one.is_set() for one in started.values())):
                _log.info("started")
            self.vitals.pulse()
            await asyncio.sleep(0.1)
        # Without one of its agents, it would look healthy while that topic is never read.
        failure = next(filter(None, (one.exception() for one in running if one.done())), None)
        self.stopping.set()
        if running and (await asyncio.wait(running, timeout=_GRACE_SECONDS))[1]:
            _log.warning("stopped_without_committing")
            os._exit(int(bool(failure)))  # what was not committed comes again
        if failure:
            raise failure

    async def _run_agent(
        self, role: Role, overtaking: Overtaking, started: Event, folder: Path
    ) -> None:
        """Faust gives up at many failures that an outage causes, so then a new app is made."""
        topic = _TOPIC_OF[role]
        size = self.batch_size * (_VERDICTS_TO_A_CORRECTION if topic is Topic.VERDICTS else 1)
        offsets = InputOffsets(self.context.store.database, self.broker)
        lanes = Lanes(topic, size, partial(process, self.context), offsets, overtaking)

        def apply() -> None:
            self._follow(role, lanes.one_pass)
            overtaking.finish(_GRACE_SECONDS)

        applying = None
        while not self.stopping.is_set():
            app = agent_app(self.broker, topic, size, lanes, folder)
            starting = asyncio.ensure_future(app.start())
            while not self.stopping.is_set():
                failure = starting.exception() if starting.done() else None
                if failure or app.crashed or app.should_stop:
                    RETRIES.labels(role).inc()
                    cause = f"cannot use Kafka at {self.broker.servers}: "
                    _log.warning(
                        "outage", role=role, cause=cause + repr(failure or app.crash_reason)
                    )
                    break
                if starting.done() and not applying:
                    started.set()
                    applying = in_background(apply)
                await asyncio.sleep(0.1)
            if applying and self.stopping.is_set():
                await asyncio.wrap_future(applying)  # so that the last commit has its batches
            await end_app(app, starting)
            await asyncio.to_thread(self.stopping.wait, _LONGEST_PAUSE / 2)

    def _retrying(self, role: str, action: Callable[[], T]) -> T:
        def wait(error: OutageError, tried: int) -> None:
            pause = min(0.1 * 2 ** min(tried, 10), _LONGEST_PAUSE)
            RETRIES.labels(role).inc()
            _log.warning("outage", role=role, cause=str(error), retry_in=pause)
            if self.stopping.wait(pause):
                raise error

        return through_outages(wait)(self.vitals.trying(role)(action))

    def _pass_of(self, role: Role, overtaking: Overtaking) -> followers.Pass | None:
        if role in self.projections:
            return followers.projecting(self.context, self.projections[role])
        if role is Role.OUTBOX:
            return self._publish
        if role is Role.GITHUB:
            return self.read_merges
        if role is Role.WORDING:
            return followers.wording(self.context)
        makers = {Role.DRAFTING: followers.drafting, Role.JOBS: followers.jobs}
        return makers[role](self.context, overtaking) if role in makers else None

    def _publish(self) -> bool:
        self.context.store.guard()  # a backup's outbox would hide the newer steps behind old ones
        return bool(relay(self.context.store.database, self.producer.send))

    def _warn_of_expiry(self) -> None:
        try:
            for name in expiring_topics(self.broker):
                _log.warning("topic_expires", topic=name, cause="a restore needs all its records")
            for name, size in small_topics(self.broker).items():
                _log.warning(
                    "topic_too_small", topic=name, cause=f"max.message.bytes must be {size}"
                )
        except OutageError as error:  # only a warning is lost
            _log.warning("retention_unknown", cause=str(error))

    def _follow(self, role: str, one_pass: followers.Pass) -> None:
        self.vitals.started([role])
        try:
            self._repeat(role, one_pass)
        finally:
            self.vitals.note([role], State.DEAD, "its thread has ended")

    def _repeat(self, role: str, one_pass: followers.Pass) -> None:
        while not self.stopping.is_set():
            try:
                busy = self._retrying(role, one_pass)
            except OutageError:
                return  # it is raised only once the worker is stopping
            except Exception:  # noqa: BLE001 - nothing is skipped: the same work comes again
                RETRIES.labels(role).inc()
                _log.exception("role_failed", role=role)
                self.stopping.wait(_LONGEST_PAUSE)
            else:
                self.stopping.wait(0 if busy else _IDLE_SECONDS.get(role, _USUAL_IDLE_SECONDS))
