"""Empty databases on the local stack's Postgres."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.support.stack import variable


def server_url() -> str:
    return variable("DATABASE_URL")


@contextmanager
def scratch_database() -> Iterator[str]:
    """The URL of a new database, dropped afterwards even if connections remain."""
    url = server_url()
    name = f"scratch_{uuid.uuid4().hex}"
    _execute(url, f"CREATE DATABASE {name}")
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        _execute(url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def _execute(url: str, statement: str) -> None:
    # Imported late, so that the embedded tests run without the cluster extra.
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
