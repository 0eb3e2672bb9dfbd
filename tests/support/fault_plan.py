"""The faults of a run, and doing them to the processes that the run started."""

import os
import random
import signal
import time
from collections import defaultdict
from collections.abc import Iterable
from threading import Lock
from typing import Literal, NamedTuple

from tests.support.cluster import Cluster, graph_settings, search_settings
from tests.support.proxy import Proxy
from tests.support.stacks import SERVERS, Stack

# How many in a hundred: kills, short pauses and cuts. Then the seconds of each long pause, which
# outlasts every deadline that concerns its target.
_MIX = {
    "worker": (14, 14, 0, [25, 25]),
    "postgres": (5, 7, 10, [25]),
    "kafka": (3, 7, 8, [35]),
    "elasticsearch": (2, 7, 4, [35]),
    "neo4j": (2, 7, 4, [65]),
}
_WORKERS = 2


class Fault(NamedTuple):
    kind: Literal["kill", "pause", "cut"]
    target: str
    seconds: float = 0

    def __str__(self) -> str:
        return f"{self.kind} {self.target}" + f" for {self.seconds:.1f} s" * bool(self.seconds)


def seeded_faults(count: int, seed: int) -> list[Fault]:
    """Every kind comes once before any comes again, so that 19 have them all."""
    rng, kinds = random.Random(seed), []
    for target, (kills, pauses, cuts, long) in _MIX.items():
        kinds += [
            [Fault("kill", target)] * kills,
            [Fault("pause", target, rng.uniform(0.2, 3)) for _ in range(pauses)],
            [Fault("cut", target)] * cuts,
            [Fault("pause", target, seconds) for seconds in long],
        ]
    ranked = sorted((rank, rng.random(), one) for kind in kinds for rank, one in enumerate(kind))
    faults = [ranked[number % len(ranked)][2] for number in range(count)]
    rng.shuffle(faults)
    return faults


def servers_signalled(faults: Iterable[Fault]) -> tuple[str, ...]:
    """Postgres has its connections cut by the server itself, which must then be the run's own."""
    targets = {"postgres", *(fault.target for fault in faults if fault.kind != "cut")}
    return tuple(server for server in SERVERS if server in targets)


class Saboteur:
    """It starts the workers, and starts again only what it has killed."""

    def __init__(self, team: Cluster, stack: Stack, seed: int) -> None:
        self._team = team
        self._stack = stack
        self._rng = random.Random(seed)
        self._busy: dict[str, Lock] = defaultdict(Lock)
        self._proxies = {
            "kafka": Proxy(team.broker.servers),
            "elasticsearch": Proxy(search_settings()["search_url"]),
            "neo4j": Proxy(graph_settings()["graph_url"]),
        }
        self._killed: set[int] = set()
        for _ in range(_WORKERS):
            self._start_worker()

    def do(self, fault: Fault) -> None:
        with self._busy[fault.target]:
            if fault.kind == "cut":
                self._cut(fault.target)
            elif fault.target == "worker":
                self._harm_worker(fault)
            elif fault.kind == "kill":
                self._stack.kill(fault.target)
                self._stack.run("up", fault.target)
            else:
                with self._stack.frozen(fault.target):
                    time.sleep(fault.seconds)

    def own_exits(self) -> list[int]:
        """The codes of the workers that ended by themselves."""
        ended = [(worker.poll(), worker.pid) for worker in list(self._team.workers)]
        return [code for code, pid in ended if code is not None and pid not in self._killed]

    def close(self) -> None:
        for proxy in self._proxies.values():
            proxy.close()

    def _start_worker(self) -> None:
        names = "kafka_servers", "search_url", "graph_url"
        addresses = (proxy.address for proxy in self._proxies.values())
        self._team.start_worker(**dict(zip(names, addresses, strict=True)))

    def _harm_worker(self, fault: Fault) -> None:
        victim = self._rng.choice([one for one in self._team.workers if one.poll() is None])
        if fault.kind == "kill":
            self._killed.add(victim.pid)
            victim.kill()
            victim.wait()
            self._start_worker()
        else:
            os.kill(victim.pid, signal.SIGSTOP)
            time.sleep(fault.seconds)
            os.kill(victim.pid, signal.SIGCONT)

    def _cut(self, server: str) -> None:
        if server in self._proxies:
            self._proxies[server].cut()
        else:  # a proxy would slow down each of its many round trips
            self._team.sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
