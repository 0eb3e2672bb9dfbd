"""The fault run's events, made one at a time from a seed, and what they come to with no faults."""

import os
import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from rulewheel.batches import batches
from rulewheel.events.envelope import INPUTS, Event
from rulewheel.events.inputs import ApproveProposal
from rulewheel.kafka.producer import Message
from rulewheel.limits import MAX_EVENT_BYTES
from tests.support import samples
from tests.support.pipeline import captured, pipelines, verdict

PROJECTS = ("north", "south", "west")
TOOLS = (("npm", "pnpm"), ("pip", "uv"))
_BAD = (b"not json", b"", b'{"specversion": "1.0"}', b"\xff\xfe\x00", b" " * (MAX_EVENT_BYTES + 1))


def traffic(folder: Path, size: int, one_in: int, seed: int) -> Iterator[Event]:
    """One in `one_in` is a correction: of two lessons, or a one-off. The rest are verdicts."""
    rng = random.Random(seed)
    first = [captured(samples.preference(*tools), p) for p in PROJECTS for tools in TOOLS]
    # Sent at the start, so some come before their proposals and have to wait.
    first = [*_approvals(folder, first), *first]
    yield from first
    for number in range(size - len(first)):
        project = PROJECTS[number % len(PROJECTS)]
        if number % one_in:
            findings = [f"f{rng.randrange(size)}" for _ in range(rng.choice((0, 0, 1, 2)))]
            yield verdict(f"rule-{number % 7}", f"e{number}", findings, number % 100, project)
            continue
        when = {"occurred_at": samples.day(rng.uniform(0, 10))}
        rows = (
            samples.utcnow(number, **when),
            samples.timeout(number, **when),
            samples.change("once", number, f"old_{number}(NOUN)", f"new_{number}(NOUN)", **when),
        )
        yield captured(rows[min(2, number // one_in // len(PROJECTS) % 4)], project)


def calm_digests(folder: Path, size: int, one_in: int, seed: int) -> dict[str, str]:
    """The same events in one embedded process: what the cluster has to arrive at."""
    os.nice(10)  # it has the time that the faults leave
    with pipelines(folder / "calm") as open_embedded:
        calm = open_embedded(batch_size=2000)
        for some in batches(traffic(folder, size, one_in, seed), 50_000):
            calm.send(*some, project=PROJECTS[0])
        return {project: calm.digest(project) for project in PROJECTS}


def spoiled(events: Iterable[Event], size: int, seed: int, sent: Counter[str]) -> Iterator[Message]:
    """With duplicates, and records that are no events."""
    rng, recent = random.Random(seed), deque[Message](maxlen=20_000)
    bad = [Message(topic, "bad", value) for topic in INPUTS for value in _BAD]
    bad_at = dict(zip(rng.sample(range(size), len(bad)), bad, strict=True))
    for number, event in enumerate(events):
        recent.append(Message.of(event))
        again = [rng.choice(recent)] if rng.random() < 0.05 else []
        spoilt = [bad_at[number]] if number in bad_at else []
        sent["events"] += 1
        sent["duplicates"] += len(again)
        sent["bad records"] += len(spoilt)
        yield from chain([recent[-1]], again, spoilt)


def _approvals(folder: Path, preferences: list[Event]) -> Iterator[Event]:
    """Three people approve each tool preference."""
    with pipelines(folder / "preferences") as open_embedded:
        (known := open_embedded()).send(*preferences, project=PROJECTS[0])
        for project in PROJECTS:
            with known.store.reading(project) as state:
                proposals = state.proposals.having(None)
            for one in proposals:
                for actor in ("lead", "maintainer", "reviewer"):
                    command = ApproveProposal(actor=actor, proposal_id=one.id, digest=one.digest)
                    yield Event(f"{actor}-{one.id}", project, samples.START, command)
