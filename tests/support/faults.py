"""A run of events through a cluster while its workers are killed and its servers restarted."""

import random
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import psycopg

from rulewheel.errors import OutageError
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.inputs import ApproveProposal
from rulewheel.kafka.producer import Message, Producer
from rulewheel.limits import MAX_EVENT_BYTES
from tests.support import samples
from tests.support.cluster import Cluster, cluster, eventually, graph_settings, search_settings
from tests.support.pipeline import captured, pipelines, verdict
from tests.support.stacks import SERVERS, own_stack

PROJECTS = ("north", "south", "west")
_TOOLS = (("npm", "pnpm"), ("pip", "uv"))
_BAD = (b"not json", b"", b'{"specversion": "1.0"}', b"\xff\xfe\x00", b" " * (MAX_EVENT_BYTES + 1))


@dataclass
class Outcome:
    """`problems` is empty when nothing was lost, doubled or miscounted."""

    sent: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def expect(self, what: str, found: object, wanted: object) -> None:
        if found != wanted:
            self.problems.append(f"{what}: {str(found)[:300]}, not {str(wanted)[:300]}")


def fault_run(
    folder: Path, size: int, kills: int, seed: int = 1, restarted: tuple[str, ...] = SERVERS
) -> Outcome:
    """The servers that are not `restarted` are those of the usual stack."""
    rng, outcome = random.Random(seed), Outcome()
    events = _traffic(size, rng)
    with (
        own_stack("faults", restarted) as stack,
        cluster(folder, kafka_partitions=4, **search_settings(), **graph_settings()) as team,
        closing(Producer(team.broker)) as producer,
        pipelines(folder / "embedded") as open_embedded,
    ):
        team.cli.digest()  # creates the tables
        # The same events with no faults, in one process: what the cluster has to arrive at.
        calm = open_embedded(batch_size=500)
        calm.send(*events, project=PROJECTS[0])
        approvals = _approvals(calm)
        calm.send(*approvals, project=PROJECTS[0])

        faults: list[Callable[[], object]] = [lambda: _kill_one(team, rng, outcome)] * kills
        faults += [lambda name=name: stack.restart(name) for name in restarted]
        rng.shuffle(faults)
        faults.insert(1, team.start_worker)  # a rebalance
        # Sent at the start, so some come before their proposals and have to wait.
        messages = _spoiled([*approvals, *events], rng, outcome)
        _send_during(faults, messages, producer, team, outcome)

        for project in PROJECTS:
            _keep_alive(team, outcome)
            team.cli.using(project=project).ok("drain")
        _verify(team, [*events, *approvals], outcome)
        for project in PROJECTS:
            digest = team.cli.using(project=project).digest().strip()
            outcome.expect(f"digest of {project}", digest, calm.digest(project))
    return outcome


def _traffic(size: int, rng: random.Random) -> list[Event]:
    """One in twenty is a correction: of two lessons, or a one-off. The rest are verdicts."""
    events: list[Event] = [
        captured(samples.preference(*tools), p) for p in PROJECTS for tools in _TOOLS
    ]
    for number in range(size - len(events)):
        project = PROJECTS[number % len(PROJECTS)]
        if number % 20:
            findings = [f"f{rng.randrange(size)}" for _ in range(rng.choice((0, 0, 1, 2)))]
            events.append(
                verdict(f"rule-{number % 7}", f"e{number}", findings, number % 100, project)
            )
            continue
        when = {"occurred_at": samples.day(rng.uniform(0, 10))}
        rows = (
            samples.utcnow(number, **when),
            samples.timeout(number, **when),
            samples.change("once", number, f"old_{number}(NOUN)", f"new_{number}(NOUN)", **when),
        )
        events.append(captured(rows[min(2, number // 60 % 4)], project))
    return events


def _approvals(calm) -> list[Event]:
    """Three people approve each tool preference."""
    events: list[Event] = []
    for project in PROJECTS:
        with calm.store.reading(project) as state:
            proposals = [p for p in state.proposals.having(None) if p.evidence_count == 1]
        for proposal in proposals:
            for actor in ("lead", "maintainer", "reviewer"):
                command = ApproveProposal(
                    actor=actor, proposal_id=proposal.id, digest=proposal.digest
                )
                events.append(Event(f"{actor}-{proposal.id}", project, samples.START, command))
    return events


def _spoiled(events: Sequence[Event], rng: random.Random, outcome: Outcome) -> list[Message]:
    messages: list[Message] = []
    for event in events:
        messages.append(Message.of(event))
        if rng.random() < 0.05:
            messages.append(Message.of(events[rng.randrange(outcome.sent["events"] + 1)]))
            outcome.sent["duplicates"] += 1
        outcome.sent["events"] += 1
    for topic in (Topic.CORRECTIONS, Topic.VERDICTS, Topic.APPROVALS):
        for value in _BAD:
            messages.insert(rng.randrange(len(messages)), Message(topic, "bad", value))
            outcome.sent["bad records"] += 1
    return messages


def _send_during(
    faults, messages: list[Message], producer: Producer, team: Cluster, outcome: Outcome
) -> None:
    """Each fault has its share of the traffic, trickled out for as long as the fault lasts."""
    share = -(-len(messages) // len(faults))
    with ThreadPoolExecutor(1) as pool:
        for number, fault in enumerate(faults):
            waiting, running = messages[number * share : (number + 1) * share], pool.submit(fault)
            while waiting or not running.done():
                _keep_alive(team, outcome)
                size = max(1, len(waiting) // 8) if not running.done() else 2000
                try:
                    producer.send(waiting[:size])
                    del waiting[:size]
                except OutageError:
                    outcome.sent["refused batches"] += 1
                time.sleep(0 if running.done() else 0.5)
            running.result()


def _kill_one(team: Cluster, rng: random.Random, outcome: Outcome) -> None:
    """Once something is being applied again, so that the kill lands in the middle of work."""
    seen = _query(team, "SELECT max(position) FROM journal")
    eventually(lambda: _query(team, "SELECT max(position) FROM journal") != seen)
    victim = rng.choice(team.workers)
    victim.kill()
    victim.wait()
    outcome.sent["kills"] += 1


def _keep_alive(team: Cluster, outcome: Outcome) -> None:
    """As a supervisor would."""
    for worker in [worker for worker in team.workers if worker.poll() is not None]:
        outcome.sent["workers that exited by themselves"] += worker.returncode > 0
        team.workers.remove(worker)
        team.start_worker()


def _query(team: Cluster, sql: str) -> list[tuple]:
    with psycopg.connect(team.database_url) as connection:
        return connection.execute(sql).fetchall()


def _verify(team: Cluster, events: Sequence[Event], outcome: Outcome) -> None:
    journaled = Counter(
        _query(team, "SELECT project, topic, event_id FROM journal WHERE sequence IS NULL")
    )
    wanted = Counter({(event.project, event.data.TOPIC.value, event.id) for event in events})
    outcome.expect("events lost", wanted - journaled, Counter())
    outcome.expect("events doubled or invented", journaled - wanted, Counter())

    verdicts = [
        (e.project, v) for e in events if e.data.TOPIC is Topic.VERDICTS for v in e.data.verdicts
    ]
    counts = {
        "findings": len(
            {(project, v.rule_id, f.id) for project, v in verdicts for f in v.findings}
        ),
        "proposals": len(PROJECTS) * (len(_TOOLS) + 2),
        "rules": len(PROJECTS) * len(_TOOLS),
    }
    evaluations = len({(project, v.rule_id, v.evaluation_id) for project, v in verdicts})
    counted = _query(team, "SELECT sum(evaluations) FROM evaluation_days")
    outcome.expect("evaluations", counted, [(evaluations,)])
    for table, count in counts.items():
        outcome.expect(table, _query(team, f"SELECT count(*) FROM {table}"), [(count,)])
    # A batch that Kafka took but could not confirm is sent again, bad records included.
    [(letters,)] = _query(team, "SELECT count(*) FROM dead_letters")
    outcome.expect("a letter for each bad record", letters >= outcome.sent["bad records"], True)
    outcome.expect(
        "good events set aside",
        _query(team, "SELECT id FROM dead_letters WHERE project IS NOT NULL"),
        [],
    )

    behind = """
        SELECT 1 FROM projects p CROSS JOIN (VALUES ('search'), ('graph')) AS n(name)
        LEFT JOIN followers f ON f.project = p.project AND f.name = n.name
        WHERE coalesce(f.sequence, 0) < p.sequence
    """
    eventually(lambda: not _query(team, behind))
    checked = team.cli.run("reconcile", "--check")
    outcome.expect(
        "reconcile", (checked.code, checked.stdout), (0, "No drift in state, search, graph.\n")
    )
