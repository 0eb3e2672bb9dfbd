"""Work that a user's process does once, and that thousands of tests in one process would repeat.

A command that a test runs as a process of its own takes none of these shortcuts.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from sqlalchemy import create_engine

from rulewheel_projections.sql import database
from rulewheel_projections.sql.database import Database


class _CompiledStatements(dict[tuple[Any, ...], Any]):
    """SQLAlchemy keys them by each engine's own dialect. Here, engines of a kind share them."""

    def get(self, key: tuple[Any, ...], default: Any = None) -> Any:
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key: tuple[Any, ...], compiled: Any) -> None:
        super().__setitem__((key[0].name, *key[1:]), compiled)


@contextmanager
def quick_databases(folder: Path) -> Iterator[None]:
    """A new SQLite file is a copy of one that was migrated, and SQL is compiled once."""
    open_at, model = Database.at, folder / "migrated.db"
    open_at(model).close()
    with closing(sqlite3.connect(model)) as connection:
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    migrated = model.read_bytes()

    def at(file: Path) -> Database:
        if file.is_file() and not file.stat().st_size and not file.with_suffix(".db-wal").exists():
            file.write_bytes(migrated)
        return open_at(file)

    options = {"compiled_cache": _CompiledStatements()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Database, "at", at)
        patch.setattr(database, "create_engine", partial(create_engine, execution_options=options))
        yield
