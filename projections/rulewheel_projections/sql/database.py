"""Connections, transactions and locks, alike on SQLite and Postgres."""

import hashlib
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Table, create_engine, event, func, inspect, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError

from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from rulewheel_projections.sql.schema import REVISION

_BUSY_SECONDS = 120


class Database:
    """Opening it brings the schema up to date."""

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._place = url.database if self.is_sqlite else url.render_as_string()
        if self.is_sqlite:
            self._engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
            event.listen(self._engine, "connect", _prepare_sqlite)
        else:
            self._engine = create_engine(
                url, pool_pre_ping=True, connect_args={"connect_timeout": 5}
            )
        self._migrate()

    @classmethod
    def at(cls, file: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(file)))

    @classmethod
    def on_postgres(cls, url: str) -> "Database":
        try:
            parsed = make_url(url)
        except (ArgumentError, ValueError):
            parsed = None
        if parsed is None or parsed.get_backend_name() not in ("postgres", "postgresql"):
            raise WrongCallError("database_url must look like postgresql://USER:PASSWORD@HOST/NAME")
        try:
            return cls(parsed.set(drivername="postgresql+psycopg"))
        except ImportError as error:
            raise RulewheelError("Postgres needs Rulewheel's `cluster` extra installed") from error

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One snapshot, which holds no writer up."""
        with self._connection() as connection:
            start = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(start)
            yield connection

    @contextmanager
    def writing(self, lock: str | None = None) -> Iterator[Connection]:
        """All or nothing. Writers that name the same lock take turns; on SQLite, all do."""
        with self._connection() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif lock is not None:
                key = int.from_bytes(hashlib.sha256(lock.encode()).digest()[:8], signed=True)
                connection.execute(select(func.pg_advisory_xact_lock(key)))
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            damaged = type(error.orig) is sqlite3.DatabaseError
            if damaged or isinstance(error, OperationalError | InterfaceError):
                cause = str(error.orig).strip().splitlines()[0]
                raise OutageError(f"cannot use the database {self._place}: {cause}") from error
            raise

    def _migrate(self) -> None:
        with self.reading() as connection:
            found = None
            if inspect(connection).has_table("alembic_version"):
                found = connection.exec_driver_sql(
                    "SELECT version_num FROM alembic_version"
                ).scalar()
        if found == REVISION:
            return
        if found is not None and found > REVISION:
            raise RulewheelError(f"the database {self._place} was written by a newer Rulewheel")
        # Imported late: most runs need no migration, and Alembic is slow to load.
        from alembic import command, config

        settings = config.Config()
        settings.set_main_option("script_location", "rulewheel_projections.sql:migrations")
        with self.writing("migration") as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # `Database` begins its own transactions
    connection.execute("PRAGMA synchronous = FULL")
    # Switching to WAL ignores the busy timeout, which shows when several first runs race.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
