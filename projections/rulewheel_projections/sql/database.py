"""Connections, transactions and locks, alike on SQLite and Postgres."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Row,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from rulewheel_projections.sql.schema import REVISION, metadata
from rulewheel_projections.sql.statistics import describe_data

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
            self._engine, self._lease = _postgres_engine(url)
        self._migrate()

    @classmethod
    def at(cls, file: Path) -> "Database":
        return cls(URL.create("sqlite", database=str(file)))

    @classmethod
    def in_memory(cls) -> "Database":
        """For one thread, and one transaction at a time. It is gone once it is closed."""
        return cls(URL.create("sqlite", database=":memory:"))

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
            snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else f"{snapshot}; {self._lease}")
            yield connection

    @contextmanager
    def writing(self, lock: str | None = None, shared: bool = False) -> Iterator[Connection]:
        """All or nothing. Writers that name the same lock take turns; on SQLite, all do."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else self._lease)
            if lock is not None:
                take_lock(connection, lock, shared)
            yield connection
            connection.commit()

    def read(self, query: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        """One query, in a snapshot of its own."""
        with self.reading() as connection:
            return connection.execute(query).all()

    def write(self, statement: Executable) -> None:
        """One statement, in a transaction of its own."""
        with self.writing() as connection:
            connection.execute(statement)

    @contextmanager
    def turn(self, lock: str, wait: bool = True) -> Iterator[bool]:
        """Whether it is this process's turn at work outside the database. Postgres only.

        A process that freezes loses its turn, and gets an OutageError at the end of the block.
        """
        with self.writing() as connection:
            if wait:
                take_lock(connection, lock)
            attempt = select(func.pg_try_advisory_xact_lock(_lock_key(lock)))
            yield bool(connection.execute(attempt).scalar())

    def taken(self, locks: Iterable[str]) -> list[str]:
        """Those that some transaction holds or awaits. Postgres only."""
        key = "classid::bigint << 32 | objid::bigint"
        held = {row[0] for row in self.read(text(f"SELECT {key} FROM pg_locks WHERE objsubid = 1"))}
        return [lock for lock in locks if _lock_key(lock) in held]

    def purge(self) -> bool:
        """Clear what was deleted out of the files. False if a reader kept some of it there."""
        with self._connection() as connection:
            run = connection.exec_driver_sql
            if not self.is_sqlite:
                connection.execution_options(isolation_level="AUTOCOMMIT")
                run(f"VACUUM {', '.join(metadata.tables)}")
                return True
            # Until then a deletion only adds to the index, and repeats the words.
            run("INSERT INTO documents_fts(documents_fts) VALUES ('rebuild')")
            run("VACUUM")
            is_busy: int = run("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
            return not is_busy

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            # Anything but a fault in the data itself: a wiped database lacks its tables, say.
            if isinstance(error, DataError | IntegrityError) or _is_too_big(error):
                raise
            cause = str(error.orig).strip().splitlines()[0]
            if cause == "disk I/O error":  # all that SQLite says when its index cannot grow
                cause += "; the disk may be full"
            raise OutageError(f"cannot use the database {self._place}: {cause}") from error
        except PoolTimeoutError as error:
            raise OutageError(f"the database {self._place} is too busy") from error

    def _migrate(self) -> None:
        with self.reading() as connection:
            found, version = None, "SELECT version_num FROM alembic_version"
            if inspect(connection).has_table("alembic_version"):
                found = connection.exec_driver_sql(version).scalar()
        if found == REVISION:
            return
        if found is not None and found > REVISION:
            raise RulewheelError(f"the database {self._place} was written by a newer Rulewheel")
        # Imported late: most runs need no migration, and Alembic is slow to load.
        from rulewheel_projections.sql.migrations.upgrade import upgrade

        with self.writing("migration") as connection:
            upgrade(connection)
            if self.is_sqlite:
                describe_data(connection)


def take_lock(connection: Connection, name: str, shared: bool = False) -> None:
    """Until the transaction ends. On SQLite a writer already has the whole file."""
    if connection.dialect.name != "sqlite":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(_lock_key(name))))


def _lock_key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)


def _is_too_big(error: DBAPIError) -> bool:
    """Postgres counts a value that no index can hold among its operational errors."""
    return str(getattr(error.orig, "sqlstate", "")).startswith("54")


def _postgres_engine(url: URL) -> tuple[Engine, str]:
    """With the statement that begins a transaction's lease."""
    from rulewheel_projections.sql.postgres_session import Heartbeats, Session, lease

    engine = create_engine(
        url,
        pool_pre_ping=True,
        pool_size=10,
        max_overflow=30,
        pool_timeout=10,
        # At a stricter default, a writer would see the state from before it had its lock.
        isolation_level="READ COMMITTED",
    )
    heartbeats = Heartbeats()
    event.listen(engine, "do_connect", lambda _dialect, _record, _args, given: Session.open(given))
    event.listen(engine, "connect", _prepare_postgres, insert=True)
    event.listen(engine, "checkout", heartbeats.start)
    event.listen(engine, "checkin", heartbeats.stop)
    return engine, lease()


def _prepare_postgres(connection: Any, _record: Any) -> None:
    """Behind a pooler, a session is ours for one transaction, so no statement can stay prepared.

    A pooler shows by the process id that it makes up. Locks are safe: each is a transaction's.
    """
    (process,) = connection.execute("SELECT pg_backend_pid()").fetchone()
    connection.rollback()
    if process != connection.info.backend_pid:
        connection.prepare_threshold = None


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # `Database` begins its own transactions
    connection.execute("PRAGMA synchronous = FULL")
    with suppress(sqlite3.OperationalError):  # the switch meets it again
        if connection.execute("PRAGMA journal_mode").fetchone() == ("wal",):
            return
    _switch_to_wal(connection)


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_fixed  # slow to load

    # Switching to WAL ignores the busy timeout, which shows when several first runs race.
    busy = retry_if_exception(
        lambda e: getattr(e, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    )
    retrying = Retrying(
        retry=busy, stop=stop_after_delay(_BUSY_SECONDS), wait=wait_fixed(0.02), reraise=True
    )
    retrying(connection.execute, "PRAGMA journal_mode = WAL")
