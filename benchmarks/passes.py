"""What passing verdicts cost Postgres, and whether reports slow down as they pile up.

Usage: python -m benchmarks.passes [SMALL LARGE]
"""

import json
import sys
import time
import uuid
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks.measuring import cost_of, print_head, print_row
from benchmarks.throughput import fresh_cluster, when_applied
from rulewheel.batches import batches
from rulewheel.events.envelope import Topic
from rulewheel.ids import content_id
from rulewheel.kafka.producer import Message
from tests.app.http.api import in_process
from tests.support.stacks import own_stack

RULES, DAYS, REPEATS = 50, 30, 15


def edit(number, rule_ids, today):
    """As a hook reports one: an evaluation, and a verdict of each rule that ran."""
    common = {
        "evaluation_id": content_id("evaluation", number),
        "repo": "acme/shop",
        "conversation": str(uuid.UUID(content_id("conversation", number // 20) * 2)),
        "agent": "claude",
    }
    event = {
        "specversion": "1.0",
        "id": content_id("event", number),
        "source": "rulewheel/hook",
        "type": "rulewheel.verdicts.recorded",
        "time": (today - timedelta(days=number % DAYS, microseconds=7919 * number)).isoformat(),
        "project": "shop",
        "data": {"verdicts": [common | {"rule_id": id_} for id_ in rule_ids]},
    }
    return Message(Topic.VERDICTS, event["id"], json.dumps(event).encode())


def add_rule(cli, number):
    check = ("--language", "python", "--pattern", f"old_{number}($$$ARGUMENTS)")
    added = cli.ok("rules", "add", f"Do not call `old_{number}`.", *check, "--json")
    return cli.approve(added.json["id"])


def overview_seconds(api):
    return api.get("/overview").raise_for_status().elapsed.total_seconds()


@contextmanager
def holding(verdicts):
    """A cluster with so many passes, its server, and the bytes that Postgres took for each."""
    today, edits = datetime.now(UTC), verdicts // RULES
    with fresh_cluster(project="shop") as (team, producer, database):
        team.start_worker()
        rule_ids = [add_rule(team.cli, number) for number in range(RULES)]
        size = "SELECT pg_database_size(current_database())"
        handled = "SELECT sum(next_offset) FROM offsets"
        (empty,), (commands,) = (database.execute(one).fetchone() for one in (size, handled))
        for numbers in batches(range(edits), 2000):
            producer.send([edit(number, rule_ids, today) for number in numbers])
        when_applied(database, commands + edits)
        while team.sql("SELECT 1 FROM outbox LIMIT 1"):
            time.sleep(1)
        held = (database.execute(size).fetchone()[0] - empty) / verdicts
        assert sum(rule["evaluations"] for rule in team.cli.items("rules")) == verdicts
        with in_process(team.cli, team.cli.folder / "serve.log") as api:
            yield team.cli, api, held


def main(sizes):
    """The two take turns, since the machine's speed drifts."""
    with holding(sizes[0]) as small, holding(sizes[1]) as large:
        rounds = [
            [(cost_of(cli, "report").wall, overview_seconds(api)) for cli, api, _ in (small, large)]
            for _ in range(REPEATS)
        ]
    medians = [[median(one[side][n] for one in rounds) for n in (0, 1)] for side in (0, 1)]
    print_head("Passing verdicts", "`report`", "`/overview`", "Postgres, for each")
    for size, (report, page), (*_, held) in zip(sizes, medians, (small, large), strict=True):
        print_row(f"{size:,}", f"{report:.2f} s", f"{page * 1000:.0f} ms", f"{held:.1f} bytes")
    print_row("Ratio", *(f"{medians[1][n] / medians[0][n]:.2f}" for n in (0, 1)), "")


if __name__ == "__main__":
    with own_stack("throughput", ("postgres", "kafka")):
        main([int(size) for size in sys.argv[1:]] or [1_000_000, 10_000_000])
