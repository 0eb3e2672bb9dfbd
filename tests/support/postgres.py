"""Empty databases on the local stack's Postgres."""

import atexit
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from urllib.parse import urlsplit

from rulewheel_projections.sql.database import Database
from tests.support.stack import variable


def server_url() -> str:
    return variable("DATABASE_URL")


@contextmanager
def scratch_database(migrated: bool = False) -> Iterator[str]:
    """The URL of a new database, dropped afterwards even if connections remain."""
    url = server_url()
    name = f"scratch_{uuid.uuid4().hex}"
    _execute(url, f"CREATE DATABASE {name}" + (f" TEMPLATE {_template()}" if migrated else ""))
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        _execute(url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@cache
def _template() -> str:
    """Copying it is several times as quick as migrating. It lasts as long as this process."""
    kept = ExitStack()
    atexit.register(kept.close)
    url = kept.enter_context(scratch_database())
    Database.on_postgres(url).close()
    return urlsplit(url).path.removeprefix("/")


def _execute(url: str, statement: str) -> None:
    # Imported late, so that the embedded tests run without the cluster extra.
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
