"""A cluster's rates, latency and memory, in one run on a stack of its own.

Usage: python -m benchmarks.throughput [rate] [wide] [latency] [memory]
"""

import contextlib
import io
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg

from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import Flagged, Verdict, VerdictsRecorded
from rulewheel.kafka.producer import Message, Producer
from tests.support import samples
from tests.support.cluster import cluster, eventually
from tests.support.pipeline import captured
from tests.support.stacks import own_stack

RECORDS = 100_000
LESSONS = 60
VERDICTS_TO_A_RECORD = 10


@contextmanager
def fresh_cluster(**settings):
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.redirect_stdout(io.StringIO()),
        cluster(Path(folder), worker=False, kafka_partitions=4, **settings) as team,
        closing(Producer(team.broker)) as producer,
        psycopg.connect(team.database_url, autocommit=True) as database,
    ):
        team.cli.digest()  # creates the tables
        yield team, producer, database


def send_verdicts(producer, records, each=1, flagging=4):
    """Every verdict is new, and one in `flagging` has a finding."""

    def verdict(number):
        found = Flagged(id=f"f{number}", path="src/app.py", line=1, shadow=True)
        findings = (found,) * (number % flagging == 0)
        return Verdict(evaluation_id=f"e{number}", rule_id=f"r{number % 50}", findings=findings)

    for start in range(0, records, 2000):
        payloads = {
            n: VerdictsRecorded(verdicts=[verdict(n * each + k) for k in range(each)])
            for n in range(start, start + 2000)
        }
        events = [Event(f"v{n}", "shop", samples.START, data) for n, data in payloads.items()]
        producer.send([Message.of(event) for event in events])


def when_applied(database, count):
    query = "SELECT coalesce(sum(next_offset), 0) FROM offsets"
    while (done := database.execute(query).fetchone()[0]) < count:
        time.sleep(0.1)
    return time.monotonic(), int(done)


def idle_rate():
    with fresh_cluster() as (team, producer, _):
        send_verdicts(producer, RECORDS)
        place = [team.broker.servers, team.namespace, str(RECORDS)]
        return float(
            subprocess.check_output([sys.executable, "-m", "benchmarks.idle_agent", *place])
        )


def worker_rate(workers):
    """From its first commit. It reads ahead, so a later start would leave out more reading."""
    with fresh_cluster() as (team, producer, database):
        send_verdicts(producer, RECORDS)
        for _ in range(workers):
            team.start_worker(*("--role", "verdicts") * (len(team.workers) > 0))
        (start, first), (end, last) = (when_applied(database, n) for n in (1, RECORDS))
        assert database.execute("SELECT count(*) FROM evaluations").fetchone() == (RECORDS,)
        return (last - first) / (end - start)


def rate():
    idle, one, two = idle_rate(), worker_rate(1), worker_rate(2)
    print(f"An agent that does nothing: {idle:,.0f} records/s")
    print(f"One worker, into Postgres: {one:,.0f} records/s, {one / idle:.2f} of that")
    print(f"Two workers: {two:,.0f} records/s, {two / one:.2f} times one")


def wide():
    """The costliest form: no two verdicts share an evaluation, so none is folded with another."""
    records, each = 8000, 50
    with fresh_cluster() as (team, producer, database):
        size = "SELECT pg_database_size(current_database())"
        (empty,) = database.execute(size).fetchone()
        send_verdicts(producer, records, each, flagging=101)
        team.start_worker("--role", "verdicts")
        (start, first), (end, last) = (when_applied(database, n) for n in (1, records))
        grown = database.execute(size).fetchone()[0] - empty
    print(f"{each} verdicts to a record: {each * (last - first) / (end - start):,.0f} verdicts/s")
    print(f"Postgres grows by {grown / records / each:.0f} bytes a verdict")


def latency():
    with fresh_cluster(embedder="minilm") as (team, producer, database):
        team.start_worker()

        def time_one(lesson):
            wrong, right = f"old_{lesson}(NOUN)", f"new_{lesson}(NOUN)"
            rows = [samples.change(f"lesson{lesson}", n, wrong, right) for n in range(3)]
            *earlier, third = (Message.of(captured(row)) for row in rows)
            producer.send(earlier)
            when_applied(database, 3 * lesson + 2)
            start = time.monotonic()
            producer.send([third])
            while database.execute("SELECT count(*) FROM proposals").fetchone()[0] <= lesson:
                time.sleep(0.005)
            return time.monotonic() - start

        seconds = [time_one(lesson) for lesson in range(LESSONS)]
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"Third correction to proposal: median {median:.2f} s, p95 {p95:.2f} s")


def memory():
    sizes = {}
    with fresh_cluster() as (team, producer, database):
        send_verdicts(producer, RECORDS, VERDICTS_TO_A_RECORD)
        worker = team.start_worker()
        eventually(lambda: any(line["event"] == "started" for line in team.logs()))
        for records in (RECORDS // 10, RECORDS):
            when_applied(database, records)
            status = Path(f"/proc/{worker.pid}/status").read_text()
            sizes[records * VERDICTS_TO_A_RECORD] = int(status.split("VmHWM:")[1].split()[0]) / 1024
    for verdicts, size in sizes.items():
        print(f"A worker's peak memory after {verdicts:,} verdicts: {size:.0f} MiB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rate, wide, latency, memory)}
    with own_stack("throughput", ("postgres", "kafka")):
        for name in sys.argv[1:] or parts:
            parts[name]()
