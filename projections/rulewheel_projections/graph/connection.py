"""Transactions on a Neo4j server. The driver is loaded when the first one begins."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from rulewheel.deadlines import Calls, in_background
from rulewheel.errors import OutageError, RulewheelError, WrongCallError

if TYPE_CHECKING:
    from neo4j import Driver, Record, Transaction

_SECONDS_TO_CONNECT = 5
# A slow call goes on for the second only while the server answers another within the first.
_SECONDS_TO_SHOW_LIFE, _SECONDS_TO_WORK = 3, 60
_RECORDS_AT_ONCE = 1000
_Ask = Callable[[Callable[[], Any]], Any]


@dataclass(frozen=True)
class GraphAddress:
    url: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    database: str | None = None


class Cypher:
    """One transaction. Every statement is given `$namespace` and `$project`."""

    def __init__(self, transaction: "Transaction", place: dict[str, Any], ask: _Ask) -> None:
        self._transaction = transaction
        self._place = place
        self._ask = ask

    def stream(self, statement: str, **parameters: Any) -> Iterator["Record"]:
        result = self._ask(partial(self._transaction.run, statement, self._place | parameters))
        while records := self._ask(partial(result.fetch, _RECORDS_AT_ONCE)):
            yield from records

    def run(self, statement: str, **parameters: Any) -> list["Record"]:
        given = self._place | parameters
        records: list[Record] = self._ask(lambda: list(self._transaction.run(statement, given)))
        return records


class Server:
    def __init__(self, address: GraphAddress, namespace: str) -> None:
        self._address = address
        self._namespace = namespace
        self._driver: Driver | None = None
        self._lock = threading.Lock()
        self._name = f"the graph server {re.sub('//.*@', '//', address.url)}"
        self._calls = Calls("graph", self._name)

    @contextmanager
    def transaction(
        self, project: str | None = None, write: bool = False, long: bool = False
    ) -> Iterator[Cypher]:
        """An explicit one, which the driver never retries: whoever called decides that.

        It carries no bookmark, which a server that was loaded from a dump would never reach.
        One that must see every earlier write asks to `write`, and so goes to a cluster's leader.
        Unless it is `long`, the server ends it in time, so that a frozen process keeps no lock.
        """
        driver = self._connected()
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        mode = "WRITE" if write else "READ"
        session = driver.session(database=self._address.database, default_access_mode=mode)
        calls: deque[Future[Any]] = deque(maxlen=1)

        def check() -> None:
            self._calls.make(driver.verify_connectivity, _SECONDS_TO_SHOW_LIFE)

        def ask(action: Callable[[], Any]) -> Any:
            calls.append(in_background(action))
            return self._calls.answer_of(calls[0], _SECONDS_TO_WORK, check)

        try:
            limit = None if long else _SECONDS_TO_WORK
            transaction = ask(partial(session.begin_transaction, timeout=limit))
            yield Cypher(transaction, {"namespace": self._namespace, "project": project}, ask)
            ask(lambda: (transaction.commit(), session.close()))
        except BaseException as error:
            # Nobody waits for the rollback, which can only follow the call that is under way.
            calls[0].add_done_callback(lambda _: in_background(session.close))
            if isinstance(error, AuthError):
                refusal = "the graph server refuses graph_user and graph_password"
                raise OutageError(refusal) from error
            if isinstance(error, DriverError | Neo4jError | OSError):
                cause = str(error.message if isinstance(error, Neo4jError) else error)
                cause = cause.strip().partition("\n")[0]
                raise OutageError(f"cannot use {self._name}: {cause}") from error
            raise

    def close(self) -> None:
        with self._lock:
            if self._driver:
                self._driver.close()
            self._driver = None

    def _connected(self) -> "Driver":
        with self._lock:
            self._driver = self._driver or _driver_for(self._address)
            return self._driver


def _driver_for(address: GraphAddress) -> "Driver":
    try:
        from neo4j import GraphDatabase
        from neo4j.exceptions import ConfigurationError
    except ImportError as error:
        raise RulewheelError("Neo4j needs Rulewheel's `cluster` extra installed") from error
    # It logs the failures that it raises, and without a handler they would reach stderr.
    if not (logger := logging.getLogger("neo4j")).handlers:
        logger.addHandler(logging.NullHandler())
    signs_in = address.user or address.password
    try:
        return GraphDatabase.driver(
            address.url,
            auth=(address.user or "neo4j", address.password or "") if signs_in else None,
            connection_timeout=_SECONDS_TO_CONNECT,
            connection_acquisition_timeout=2 * _SECONDS_TO_CONNECT,
            liveness_check_timeout=0,  # a connection from before a restart is no outage
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (ConfigurationError, ValueError):
        # Its message would quote the URL, which may hold a password.
        raise WrongCallError("graph_url must look like bolt://HOST:PORT or neo4j://HOST") from None
