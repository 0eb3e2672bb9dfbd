"""Transactions on a Neo4j server. The driver is loaded when the first one begins."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from rulewheel.errors import OutageError, RulewheelError, WrongCallError

if TYPE_CHECKING:
    from neo4j import Driver, Record, Transaction

_SECONDS_TO_CONNECT = 5


@dataclass(frozen=True)
class GraphAddress:
    url: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    database: str | None = None


class Cypher:
    """One transaction. Every statement is given `$namespace` and `$project`."""

    def __init__(self, transaction: "Transaction", namespace: str, project: str | None) -> None:
        self._transaction = transaction
        self._place = {"namespace": namespace, "project": project}

    def stream(self, statement: str, **parameters: Any) -> Iterator["Record"]:
        return iter(self._transaction.run(statement, self._place | parameters))

    def run(self, statement: str, **parameters: Any) -> list["Record"]:
        return list(self.stream(statement, **parameters))


class Server:
    def __init__(self, address: GraphAddress, namespace: str) -> None:
        self._address = address
        self._namespace = namespace
        self._driver: Driver | None = None
        self._lock = threading.Lock()

    @contextmanager
    def transaction(self, project: str | None = None, write: bool = False) -> Iterator[Cypher]:
        """An explicit one, which the driver never retries: whoever called decides that.

        It carries no bookmark, which a server that was loaded from a dump would never reach.
        One that must see every earlier write asks to `write`, and so goes to a cluster's leader.
        """
        driver = self._connected()
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        try:
            with (
                driver.session(
                    database=self._address.database,
                    default_access_mode="WRITE" if write else "READ",
                ) as session,
                session.begin_transaction() as transaction,
            ):
                yield Cypher(transaction, self._namespace, project)
        except AuthError as error:
            raise OutageError("the graph server refuses graph_user and graph_password") from error
        except (DriverError, Neo4jError, OSError) as error:
            cause = str(getattr(error, "message", None) or error).strip().partition("\n")[0]
            raise OutageError(f"cannot use the graph server: {cause}") from error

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
