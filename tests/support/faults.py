"""Events sent through a cluster while its workers and servers are killed, frozen and cut off."""

import multiprocessing
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event as Flag
from threading import Thread

from rulewheel.batches import batches
from rulewheel.errors import OutageError
from rulewheel.events.envelope import Event, Topic
from rulewheel.kafka.producer import Message, Producer
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.offsets import Offsets
from tests.support.cli import Cli
from tests.support.cluster import Cluster, cluster, graph_settings, search_settings
from tests.support.fault_plan import Fault, Saboteur, servers_signalled
from tests.support.fault_traffic import PROJECTS, TOOLS, calm_digests, spoiled, traffic
from tests.support.stacks import own_stack

_FAULTS_AT_ONCE = 2
_MOST_AHEAD = 40_000  # or the faults would be over long before the work
_STALLED_SECONDS = 240
_UNFINISHED = """
    SELECT (SELECT count(*) FROM outbox) + coalesce(sum(p.sequence - coalesce(f.sequence, 0)), 0)
    FROM projects p CROSS JOIN (VALUES ('drafting'), ('search'), ('graph')) AS n(name)
    LEFT JOIN followers f ON f.project = p.project AND f.name = n.name
"""


@dataclass
class Outcome:
    """`problems` is empty when nothing was lost, doubled or miscounted."""

    sent: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    def expect(self, what: str, found: object, wanted: object) -> None:
        if found != wanted:
            self.problems.append(f"{what}: {str(found)[:300]}, not {str(wanted)[:300]}")


@dataclass
class _Tally:
    """What was sent, counted apart from the product."""

    keys: set[str] = field(default_factory=set)
    findings: set[str] = field(default_factory=set)
    evaluations: int = 0

    def of(self, events: Iterable[Event]) -> Iterator[Event]:
        for event in events:
            self.keys.add(f"{event.project} {event.data.TOPIC.value} {event.id}")
            for one in event.data.verdicts if event.data.TOPIC is Topic.VERDICTS else ():
                self.evaluations += 1
                self.findings.update(f"{event.project} {one.rule_id} {f.id}" for f in one.findings)
            yield event


def fault_run(
    folder: Path,
    size: int,
    faults: Sequence[Fault],
    one_in: int = 20,
    seed: int = 1,
    say: Callable[[str], None] = print,
) -> Outcome:
    """The servers that get no signal are those of the usual stack. The logs stay in `folder`."""
    outcome, tally = Outcome(), _Tally()
    with ExitStack() as held:
        apart = held.enter_context(multiprocessing.get_context("spawn").Pool(1))
        held.callback(shutil.rmtree, folder / "embedded", ignore_errors=True)
        calm = apart.apply_async(calm_digests, (folder / "embedded", size, one_in, seed))
        stack = held.enter_context(own_stack("faults", servers_signalled(faults), logs=folder))
        servers = search_settings() | graph_settings()
        team = held.enter_context(cluster(folder, worker=False, kafka_partitions=4, **servers))
        watch = held.enter_context(closing(_Watch(team)))
        saboteur = held.enter_context(closing(Saboteur(team, stack, seed)))
        events = tally.of(traffic(folder, size, one_in, seed))
        messages = spoiled(events, size, seed, outcome.sent)

        def wait_while(waiting: Callable[[], object]) -> None:
            while waiting():
                assert not saboteur.own_exits(), "a worker exited by itself"
                assert time.monotonic() - watch.moved < _STALLED_SECONDS, "the workers stalled"
                time.sleep(0.1)

        producer = held.enter_context(closing(Producer(team.broker)))
        pool = held.enter_context(ThreadPoolExecutor(_FAULTS_AT_ONCE))
        begun: list[Future[None]] = []
        for some in batches(messages, max(1, min(2000, size // (4 * len(faults))))):
            wait_while(lambda some=some: not _sent(producer, some, outcome))
            sent = outcome.sent["events"]
            # The first fault comes once the workers are at work.
            wait_while(lambda sent=sent: watch.applied <= max(0, sent - _MOST_AHEAD))
            while len(begun) < len(faults) * min(1, 1.05 * sent / size) // 1:
                wait_while(lambda: sum(not one.done() for one in begun) >= _FAULTS_AT_ONCE)
                begun.append(pool.submit(saboteur.do, fault := faults[len(begun)]))
                outcome.sent[f"{fault.kind}s of {fault.target}"] += 1
                say(f"{sent:,} sent, {watch.applied:,} handled. Fault {len(begun)}: {fault}")
        for one in begun:
            one.result()

        say("Waiting for the workers")
        total = sum(outcome.sent[kind] for kind in ("events", "duplicates", "bad records"))
        wait_while(lambda: watch.applied < total)
        for project in PROJECTS:
            team.cli.using(project=project).ok("drain")
        say("Waiting for the outbox, search and the graph")
        wait_while(lambda: team.sql(_UNFINISHED) != [(0,)])
        say("Counting and reconciling")
        digests = apart.apply_async(_digests, (team.cli,))  # on the other core
        _verify(team, tally, outcome)
        say("Comparing digests with those of the run with no faults")
        outcome.expect("digests", digests.get(), calm.get())
        outcome.expect("workers that exited by themselves", saboteur.own_exits(), [])
    return outcome


class _Watch:
    """How far the workers have come. In a thread, since the database may not answer."""

    def __init__(self, team: Cluster) -> None:
        self._database = Database.on_postgres(team.database_url)
        self._closed = Flag()
        self.applied, self.moved = 0, time.monotonic()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join()
        self._database.close()

    def _run(self) -> None:
        last = None
        while not self._closed.wait(0.5):
            with suppress(OutageError):
                self.applied = sum(Offsets(self._database).all().values())
                with self._database.reading() as connection:
                    signs = (
                        "SELECT min(position), (SELECT sum(sequence) FROM followers) FROM outbox"
                    )
                    now = self.applied, connection.exec_driver_sql(signs).one()
                if now != last:
                    last, self.moved = now, time.monotonic()


def _sent(producer: Producer, messages: Sequence[Message], outcome: Outcome) -> bool:
    try:
        producer.send(messages)
    except OutageError:
        outcome.sent["refused batches"] += 1
        return False
    return True


def _digests(cli: Cli) -> dict[str, str]:
    return {name: cli.using(project=name).digest().strip() for name in PROJECTS}


def _verify(team: Cluster, tally: _Tally, outcome: Outcome) -> None:
    rows = team.sql(
        "SELECT concat_ws(' ', project, topic, event_id) FROM journal WHERE sequence IS NULL"
    )
    journaled = {key for (key,) in rows}
    outcome.expect("events lost", tally.keys - journaled, set())
    outcome.expect("events invented", journaled - tally.keys, set())
    outcome.expect("events doubled", len(rows) - len(journaled), 0)

    counted = team.sql("SELECT sum(evaluations) FROM evaluation_days")
    outcome.expect("evaluations", counted, [(tally.evaluations,)])
    counts = {
        "findings": len(tally.findings),
        "proposals": len(PROJECTS) * (len(TOOLS) + 2),
        "rules": len(PROJECTS) * len(TOOLS),
    }
    for table, count in counts.items():
        outcome.expect(table, team.sql(f"SELECT count(*) FROM {table}"), [(count,)])
    # A batch that Kafka took but could not confirm is sent again, bad records included.
    [(letters,)] = team.sql("SELECT count(*) FROM dead_letters")
    outcome.expect("a letter for each bad record", letters >= outcome.sent["bad records"], True)
    set_aside = team.sql("SELECT id FROM dead_letters WHERE project IS NOT NULL")
    outcome.expect("good events set aside", set_aside, [])

    checked = team.cli.run("reconcile", "--check")
    outcome.expect(
        "reconcile", (checked.code, checked.stdout), (0, "No drift in state, search, graph.\n")
    )
