"""What passing verdicts cost Postgres, and whether reports slow down as they pile up.

Usage: python -m benchmarks.passes [SMALL LARGE]
"""

import json
import statistics
import sys
import time
import uuid
from datetime import UTC, datetime, timedelta

from benchmarks.measuring import cost_of, print_head, print_row
from benchmarks.throughput import fresh_cluster, when_applied
from rulewheel.events.envelope import Topic
from rulewheel.ids import content_id
from rulewheel.kafka.producer import Message
from tests.app.http.api import in_process
from tests.support.stacks import own_stack

RULES, DAYS, REPEATS = 50, 30, 9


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


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def main(sizes):
    today, sent, rows = datetime.now(UTC), 0, []
    with fresh_cluster(project="shop") as (team, producer, database):
        team.start_worker()
        rule_ids = [add_rule(team.cli, number) for number in range(RULES)]
        size = "SELECT pg_database_size(current_database())"
        handled = "SELECT sum(next_offset) FROM offsets"
        (empty,), (commands,) = (database.execute(one).fetchone() for one in (size, handled))
        for verdicts in sizes:
            for start in range(sent, sent := verdicts // RULES, 2000):
                numbers = range(start, min(sent, start + 2000))
                producer.send([edit(number, rule_ids, today) for number in numbers])
            when_applied(database, commands + sent)
            team.await_publishing()
            held = (database.execute(size).fetchone()[0] - empty) / verdicts
            assert sum(rule["evaluations"] for rule in team.cli.items("rules")) == verdicts
            report = statistics.median(cost_of(team.cli, "report").wall for _ in range(REPEATS))
            with in_process(team.cli, team.cli.folder / "serve.log") as api:
                times = [timed(lambda: api.get("/overview").raise_for_status()) for _ in range(25)]
            rows.append((verdicts, report, statistics.median(times), held))
    print_head("Passing verdicts", "`report`", "`/overview`", "Postgres, for each")
    for verdicts, report, overview, held in rows:
        print_row(
            f"{verdicts:,}", f"{report:.2f} s", f"{overview * 1000:.0f} ms", f"{held:.1f} bytes"
        )
    print_row("Ratio", *(f"{rows[-1][n] / rows[0][n]:.2f}" for n in (1, 2)), "")


if __name__ == "__main__":
    with own_stack("throughput", ("postgres", "kafka")):
        main([int(size) for size in sys.argv[1:]] or [1_000_000, 10_000_000])
