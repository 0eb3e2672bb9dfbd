"""What a cluster does while a worker or a server hangs, and what an idle one costs.

Usage: python -m benchmarks.hung [CASE...]

A server hangs behind a proxy that passes nothing on, so the local stack is never harmed.
"""

import io
import os
import signal
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path

import psycopg

from benchmarks.measuring import print_head, print_row
from rulewheel.kafka.producer import Message, Producer
from tests.app.http.api import event, in_process
from tests.support import samples
from tests.support.cluster import cluster, eventually, graph_settings, search_settings
from tests.support.pipeline import captured
from tests.support.proxy import Proxy
from tests.support.scrapes import samples as scraped
from tests.support.stacks import own_stack

BLOCKED = """SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
    WHERE datname = current_database() AND NOT granted"""
UNSETTLED = """SELECT 1 FROM projects p WHERE project NOT IN (SELECT project FROM jobs)
    OR 4 > (SELECT count(*) FROM followers WHERE (project, sequence) = (p.project, p.sequence))"""
TRANSACTIONS = """SELECT xact_commit + xact_rollback FROM pg_stat_database
    WHERE datname = current_database()"""


def dead_kafka(team, _folder):
    with closing(Proxy(team.broker.servers)) as kafka:
        worker = team.start_worker(kafka_servers=kafka.address)
        team.cli.ingest(samples.utcnows())
        before = _cpu(worker)
        time.sleep(10)
    lines, spent = len(team.logs()), _cpu(worker)
    usual = 6 * (spent - before)
    time.sleep(60)
    assert worker.poll() is None
    yield "Kafka is dead: an idle worker's log lines in a minute", len(team.logs()) - lines
    yield "Its CPU in that minute", f"{_cpu(worker) - spent:.1f} s, against {usual:.1f} s"


def frozen_worker(team, _folder):
    frozen = team.start_worker("--role", "corrections")
    _await(team, _send(team, {"first": 1}))
    with psycopg.connect(team.database_url) as gate:
        gate.execute("LOCK TABLE journal IN SHARE MODE")
        own = _send(team, {"held": 3})
        eventually(lambda: team.sql(BLOCKED))
        os.kill(frozen.pid, signal.SIGSTOP)
    began = time.monotonic()
    team.start_worker()
    _await(team, _send(team, {f"other-{number}": 3 for number in range(12)}))
    yield "A worker freezes with a lock: 12 other projects on its partition go on", _since(began)
    _await(team, own)
    yield "The project that it had locked goes on", _since(began)


def backlog(team, _folder):
    worker = team.start_worker()
    _await(team, _send(team, {"first": 1}))
    _send(team, {"busy": 3000})
    quiet, began, spent = _send(team, {"quiet": 1}), time.monotonic(), _cpu(worker)
    _await(team, quiet)
    result = f"{_since(began)}, with {_cpu(worker) - spent:.1f} s of the worker's CPU"
    yield "One correction behind 3,000 of another project, on one partition", result
    yield "Of the 3,000, applied by then", team.sql("SELECT count(*) - 2 FROM corrections")[0][0]


def hung_kafka(team, folder):
    with _served(team, folder, "kafka_servers", team.broker.servers) as (api, kafka):
        api.post("events", json=event("first")).raise_for_status()
        with kafka.stalled(), ThreadPoolExecutor(60) as pool:
            writes, reads = [], []
            for number in range(45):
                writes.append(pool.submit(_timed, api.post, "events", json=event(f"e{number}")))
                reads.append(pool.submit(_timed, api.get, "feedback/proposals"))
                time.sleep(1)
            yield "Kafka hangs under a write a second: the writes", _summary(writes)
            yield "The reads beside them", _summary(reads)


def hung_postgres(team, folder):
    with _served(team, folder, "database_url", team.database_url) as (api, postgres):
        api.read("feedback/proposals")
        with postgres.stalled(), ThreadPoolExecutor(60) as pool:
            reads = [pool.submit(_timed, api.get, "feedback/proposals") for _ in range(10)]
            scrapes = [pool.submit(_timed, api.get, "/metrics") for _ in range(3)]
            assert all(scraped(one.result()[0].text, "database_up") == {(): 0} for one in scrapes)
            yield "Postgres hangs: scrapes, with `database_up 0`", _summary(scrapes)
            yield "Requests", _summary(reads)


def hung_copies(team, folder):
    servers = graph_settings() | search_settings()
    team.cli = team.cli.using(**servers)
    team.start_worker()
    rule_id = team.cli.learn(samples.utcnows())
    asked = {
        "Neo4j hangs: a rule's lineage": ("graph_url", f"graph/lineage/{rule_id}", {}),
        "Elasticsearch hangs: a search": ("search_url", "search", {"q": "utcnow"}),
    }
    for what, (setting, path, query) in asked.items():
        with _served(team, folder, setting, servers[setting]) as (api, proxy):
            api.read(path, **query)
            with proxy.stalled(), ThreadPoolExecutor() as pool:
                yield what, _summary([pool.submit(_timed, api.get, path, params=query)])


def idle(team, _folder):
    team.start_worker(**graph_settings(), **search_settings())
    for count in (3, 314):
        _await(team, _send(team, {f"idle-{number}": 1 for number in range(count)}))
        eventually(lambda: not team.sql(UNSETTLED))
        time.sleep(80)  # for their first figures, and for Postgres to count all that came before
        before, spent = team.sql(TRANSACTIONS)[0][0], _cpu(team.workers[0])
        time.sleep(60)  # so that it holds a round of the graph's figures
        rate = (team.sql(TRANSACTIONS)[0][0] - before) / 60
        share = (_cpu(team.workers[0]) - spent) / 60
        yield f"A worker with {count} idle projects", f"{rate:.0f} transactions/s, {share:.0%} CPU"


CASES = (dead_kafka, frozen_worker, backlog, hung_kafka, hung_postgres, hung_copies, idle)


def _send(team, counts):
    events = (captured(row, name) for name, n in counts.items() for row in samples.utcnows(n))
    with closing(Producer(team.broker)) as producer:
        producer.send([Message.of(one) for one in events])
    return counts


def _await(team, counts):
    applied = "SELECT project, count(*) FROM corrections GROUP BY project"
    eventually(lambda: counts.items() <= dict(team.sql(applied)).items())


@contextmanager
def _served(team, folder, setting, address):
    with (
        closing(Proxy(address)) as proxy,
        in_process(team.cli.using(**{setting: proxy.address}), folder / "server.log") as api,
    ):
        yield api, proxy


def _timed(call, *arguments, **options):
    began = time.monotonic()
    return call(*arguments, **options), time.monotonic() - began


def _summary(calls):
    answers, seconds = zip(*(one.result() for one in calls), strict=True)
    codes = " or ".join(sorted({str(one.status_code) for one in answers}))
    return f"{len(answers)} got {codes} within {max(seconds):.1f} s"


def _since(began):
    return f"{time.monotonic() - began:.1f} s"


def _cpu(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main():
    cases = {case.__name__: case for case in CASES}
    with ExitStack() as held:
        if "RULEWHEEL_TEST_KAFKA_SERVERS" not in os.environ:
            held.enter_context(own_stack("hung"))
        print_head("Case", "Result")
        for name in sys.argv[1:] or cases:
            with (
                tempfile.TemporaryDirectory() as folder,
                redirect_stdout(io.StringIO()),
                cluster(Path(folder), worker=False, kafka_partitions=1) as team,
            ):
                team.cli.items("rules")  # which makes the tables
                rows = list(cases[name](team, Path(folder)))
            for what, result in rows:
                print_row(what, str(result))


if __name__ == "__main__":
    main()
