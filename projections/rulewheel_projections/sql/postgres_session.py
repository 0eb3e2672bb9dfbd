"""A connection to Postgres on which neither end waits for ever for the other.

A statement may take any time, for as long as the server shows that it is working on it. A
transaction may too, for as long as its process sends heartbeats. A frozen process sends none, so
the server ends its session, which frees its locks and leaves it nothing to commit.
"""

from contextlib import closing, suppress
from threading import Lock
from time import monotonic, sleep
from typing import Any, Self
from uuid import uuid4
from weakref import WeakSet

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.conninfo import make_conninfo
from psycopg.pq import PGconn, Ping, TransactionStatus

from rulewheel.deadlines import in_background
from rulewheel.waits import note_wait

LEASE_SECONDS = 15.0
_BEATS_TO_A_LEASE = 5
# Left to itself, the system takes over two hours to notice that the server has vanished.
_DEFAULTS = {"connect_timeout": 5, "keepalives_idle": 30, "keepalives_interval": 5}
_MARK = "rulewheel:"
_AWAITED = "SELECT wait_event_type FROM pg_stat_activity WHERE application_name = %s AND " + (
    "wait_event IS DISTINCT FROM 'ClientRead'"
)
# Amid a batch of statements, the server does not count a silent client as idle.
_EVICT = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user
    AND starts_with(application_name, %s) AND state = 'active' AND wait_event = 'ClientRead'
    AND state_change < now() - make_interval(secs => %s)
"""


def lease() -> str:
    """For the start of each transaction, since behind a pooler a session's settings do not last."""
    limits = "idle_in_transaction_session_timeout", "tcp_user_timeout"  # the second: unread results
    return "; ".join(f"SET LOCAL {name} = {LEASE_SECONDS * 1000:.0f}" for name in limits)


class Session(psycopg.Connection[Any]):
    _options: dict[str, Any]
    _heard = 0.0
    _is_probe = False

    @classmethod
    def open(cls, options: dict[str, Any]) -> Self:
        # The name finds its backend, even behind a pooler. Postgres keeps 63 bytes of it.
        name = f"{_MARK}{uuid4().hex[:12]} {options.get('application_name', '')}".strip()[:63]
        options = _DEFAULTS | options | {"application_name": name}
        session = cls.connect(**options)
        session._options = options
        return session

    def wait(self, gen: PQGen[RV], *args: Any, **kwargs: Any) -> RV:
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        except _SilenceError:
            self.pgconn.finish()
            raise
        finally:
            self._heard = monotonic()

    def beat(self) -> None:
        """If it is resting within a transaction. A failure shows at its owner's next statement."""
        with self.lock, suppress(psycopg.Error):
            if self.pgconn.transaction_status == TransactionStatus.INTRANS and not self._pipeline:
                self.wait(self._exec_command("SHOW application_name"))  # it takes no snapshot

    def needs_a_beat(self) -> bool:
        is_quiet = monotonic() - self._heard > LEASE_SECONDS / _BEATS_TO_A_LEASE
        return is_quiet and not self.lock.locked() and not self.closed

    def _watched(self, gen: PQGen[RV]) -> PQGen[RV]:
        """The driver sends it nothing ten times a second, while the socket is not ready."""
        try:
            state, since, is_lost = next(gen), monotonic(), False
            while True:
                if ready := (yield state):
                    since, is_lost = monotonic(), False
                elif (quiet := monotonic() - since) > self._patience / (3 if is_lost else 1):
                    if is_lost or self._is_probe:
                        raise _SilenceError("it has stopped answering")
                    is_lost, since = not self._is_being_served(quiet), monotonic()
                state = gen.send(ready)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    @property
    def _patience(self) -> float:
        seconds = float(self._options["connect_timeout"]) or _DEFAULTS["connect_timeout"]
        return seconds if self._is_probe else min(seconds, LEASE_SECONDS / _BEATS_TO_A_LEASE)

    def _is_being_served(self, quiet: float) -> bool:
        """Asked on a connection of its own. If not, the answer is on its way or will never come."""
        awaited = None
        try:
            with closing(Session.open(self._options | {"autocommit": True})) as probe:
                probe._is_probe = True
                awaited = probe.execute(_AWAITED, [self._options["application_name"]]).fetchone()
                if awaited == ("Lock",):
                    probe.execute(_EVICT, [_MARK, LEASE_SECONDS])
        except (psycopg.errors.ConnectionTimeout, _SilenceError):
            return False
        except psycopg.Error:  # it may only have no connection to spare
            place = {k: str(v) for k, v in self._options.items() if isinstance(v, str | int)}
            return PGconn.ping(make_conninfo(**place).encode()) == Ping.OK
        finally:
            name = f"the database at {self.info.host}:{self.info.port}"
            if awaited == ("Lock",):
                note_wait("lock", quiet, f"a lock that another process holds in {name}")
            else:
                note_wait("database", quiet, name)
        return awaited is not None


class _SilenceError(psycopg.OperationalError):
    pass


class Heartbeats:
    """For the sessions that are in use. Its thread runs only while there are any."""

    def __init__(self) -> None:
        self._sessions: WeakSet[Session] = WeakSet()
        self._lock = Lock()
        self._is_running = False

    def start(self, session: Session, *_: object) -> None:
        with self._lock:
            self._sessions.add(session)
            if not self._is_running:
                self._is_running = True
                in_background(self._run)

    def stop(self, session: Session | None, *_: object) -> None:
        with self._lock:
            if session:  # one that broke has gone already
                self._sessions.discard(session)

    def _run(self) -> None:
        while True:
            sleep(LEASE_SECONDS / _BEATS_TO_A_LEASE / 2)
            with self._lock:
                if not (sessions := list(self._sessions)):
                    self._is_running = False
                    return
            for session in filter(Session.needs_a_beat, sessions):
                in_background(session.beat)  # so that one that hangs costs no other its lease
