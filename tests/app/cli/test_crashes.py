import random
import signal
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing

import pytest

from tests.support.cli import Cli
from tests.support.forks import Fork
from tests.support.samples import lines, mixed

pytestmark = pytest.mark.embedded_only


def journalled(cli: Cli) -> int:
    with closing(sqlite3.connect(cli.home / "rulewheel.db")) as connection:
        return int(connection.execute("SELECT count(*) FROM journal").fetchone()[0])


def test_a_killed_ingest_loses_nothing_and_ends_the_same(deploy: Callable[[str], Cli]) -> None:
    rows, calm = mixed(15), deploy("calm")
    calm.ingest(rows)
    clustered = 2 * len(rows)  # each correction and its step; the drafts follow
    for moment in [*random.Random(2).sample(range(2, clustered), 3), clustered + 1]:
        cli = deploy(f"killed-{moment}").using(batch_size=3)
        cli.ingest(rows[:10], "--no-wait")
        cli.write({"rows.jsonl": lines(rows[10:])})
        log = cli.home.with_name("log")
        process = Fork(("ingest", "rows.jsonl"), cli.folder, cli.environment, (log, log))
        while journalled(cli) < moment and process.poll() is None:
            time.sleep(0.002)
        process.kill()
        assert process.wait() in (-signal.SIGKILL, 0)
        # Processing had begun, so every row was durable: none is sent again.
        cli.ok("drain")
        assert cli.digest() == calm.digest(), moment
