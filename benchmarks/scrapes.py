"""What a scrape costs at the bound on series, and while a server does not answer.

Usage: python -m benchmarks.scrapes
"""

import socket
import tempfile
import time
from pathlib import Path

import psycopg

from benchmarks.measuring import print_head, print_row
from tests.app.http.api import in_process
from tests.support.cluster import cluster, eventually
from tests.support.stacks import own_stack

# Straight into the state: 2,500 rules in 50 projects, a year of use, and 250,000 judged findings.
FILL = """
INSERT INTO rules (project, id, approved_at, trial_since, retired, body)
SELECT 'project-' || n % 50, left(md5(n::text), 16), now(), now(), false, '{}'
FROM generate_series(1, 2500) n;
INSERT INTO evaluation_days
(project, rule_id, day, evaluations, passed, advised, blocked, last_seen)
SELECT project, id, current_date - n, 1000, 990, 5, 5, now() FROM rules, generate_series(1, 365) n;
INSERT INTO findings (project, rule_id, id, first_seen, path, line)
SELECT project, id, n, now(), 'app.py', 1 FROM rules, generate_series(1, 100) n;
INSERT INTO observations (project, rule_id, finding_id, id, basis, correct, first_seen)
SELECT project, rule_id, id, id, 'fixed', true, now() FROM findings;
ANALYZE
"""


def series_in(answer):
    return sum(line.startswith("rulewheel_rule_") for line in answer.text.splitlines())


def scrape(api, what):
    answer = api.get("/metrics").raise_for_status()
    print_row(what, f"{answer.elapsed.total_seconds():.2f} s", f"{series_in(answer):,}")


def first_reading(api):
    started = time.monotonic()
    series = eventually(lambda: series_in(api.get("/metrics")))
    return f"{time.monotonic() - started:.2f} s", f"{series:,}"


def main(folder):
    print_head("Case", "Takes", "Rules' series")
    with cluster(folder, worker=False) as team, psycopg.connect(team.database_url) as database:
        with in_process(team.cli, folder / "log") as api:
            first_reading(api)
            scrape(api, "A scrape with no rules")
        with socket.create_server(("127.0.0.1", 0)) as silent:
            mute = team.cli.using(kafka_servers=f"127.0.0.1:{silent.getsockname()[1]}")
            with in_process(mute, folder / "log") as api:
                scrape(api, "The same, while Kafka does not answer")
        database.execute(FILL)
        database.commit()
        with in_process(team.cli, folder / "log") as api:
            print_row("Reading the counters of the large database", *first_reading(api))
            scrape(api, "A scrape that reuses that")
            database.execute("LOCK TABLE projects")
            scrape(api, "The same, while Postgres does not answer")
            database.rollback()


if __name__ == "__main__":
    with own_stack("scrapes", ("postgres", "kafka")), tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
