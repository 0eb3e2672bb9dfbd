"""A real PgBouncer in transaction mode, in front of a database of the local stack."""

import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from tests.support.cluster import eventually, free_port
from tests.support.stack import variable

_SETTINGS = """
[databases]
* = host={url.hostname} port={url.port} user={url.username} password={url.password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
; So that a client's next transaction is sure to get another session.
server_round_robin = 1
"""


@contextmanager
def behind_pgbouncer(database_url: str) -> Iterator[str]:
    url, port = urlsplit(database_url), free_port()
    with TemporaryDirectory() as folder:
        settings = Path(folder, "pgbouncer.ini")
        settings.write_text(_SETTINGS.format(url=url, port=port))
        user = ["--user=nobody"] * (os.geteuid() == 0)  # it refuses root
        with subprocess.Popen([variable("PGBOUNCER"), "--quiet", *user, settings]) as process:
            try:
                eventually(lambda: process.poll() is not None or _listens(port))
                assert process.poll() is None
                yield url._replace(netloc=f"{url.username}@127.0.0.1:{port}").geturl()
            finally:
                process.kill()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
