"""Ninety seeded days with right and wrong rules, through the real hook, commands and git.

The agent obeys every rule. The person takes back most of what the wrong ones cause, some of it
only days after committing it, and now and then what a right one caused.
"""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.app.hooks.agents import Agent
from tests.support.cli import Cli
from tests.support.repository import Repository

START = datetime(2025, 1, 6, 9, tzinfo=UTC)
DAYS = 90
_HEAD = "from datetime import UTC, datetime\n\nfrom app import log\n"


@dataclass(frozen=True)
class Lesson:
    """`written` is what the agent does by itself, and `obeyed` what the rule makes of that."""

    name: str
    right: bool
    written: str
    obeyed: str
    options: tuple[str, ...]

    @property
    def is_command(self) -> bool:
        return "--command" in self.options


def _code(pattern: str, *fix: str) -> tuple[str, ...]:
    return "--pattern", pattern, "--language", "python", *(("--fix", *fix) if fix else ())


LESSONS = (
    Lesson(
        "utcnow",
        True,
        "at = datetime.utcnow()",
        "at = datetime.now(UTC)",
        _code("datetime.utcnow()", "datetime.now(UTC)"),
    ),
    Lesson("print", True, "print(row.id)", "log.info(row.id)", _code("print($$$A)")),
    Lesson("pnpm", True, "npm install", "pnpm install", ("--command", "npm", "--fix", "pnpm")),
    Lesson(
        "is-none",
        False,
        "row.filter(row.c == None)",
        "row.filter(row.c is None)",
        _code("$A == None", "$A is None"),
    ),
    Lesson("no-assert", False, "assert row.total", "row.check()", _code("assert $A")),
    Lesson("podman", False, "docker ps", "podman ps", ("--command", "docker", "--fix", "podman")),
)


@dataclass(frozen=True)
class Habits:
    """The chances are of each change, except that the agent commits a whole conversation."""

    days_apart: int = 1
    most_changes: int = 2
    reverts_wrong: float = 0.7
    reverts_right: float = 0.01
    reverts_late: float = 0.4
    agent_commits: float = 0.15


@dataclass
class Outcome:
    """By lesson: the first day on which it blocked, its changes, and those taken back."""

    blocked_on: dict[str, int] = field(default_factory=dict)
    changes: Counter[str] = field(default_factory=Counter)
    reverts: Counter[str] = field(default_factory=Counter)
    reports: dict[str, dict] = field(default_factory=dict)


class Simulation:
    def __init__(self, folder: Path, seed: int, habits: Habits) -> None:
        self._cli = Cli(folder / "home", folder / "shop")
        self._repository = Repository(self._cli.folder)
        self._chance = random.Random(seed)
        self._habits = habits
        self._outcome = Outcome()
        self._due: dict[int, list[tuple[str, Lesson, int]]] = defaultdict(list)

    def run(self) -> Outcome:
        self._repository.commit({"README": "A shop.\n"})
        cli, names = self._on(0), {}
        for lesson in LESSONS:
            added = cli.ok("rules", "add", f"Follow {lesson.name}.", *lesson.options, "--json")
            names[cli.approve(added.json["id"])] = lesson.name
        for day in range(1, DAYS + 1, self._habits.days_apart):
            self._revert_what_is_due(day)
            self._converse(day)
            cli = self._on(day + 0.4)
            cli.ok("rules", "graduate")
            for rule in (rule for rule in cli.items("rules") if not rule["shadow"]):
                self._outcome.blocked_on.setdefault(names[rule["id"]], day)
        for id_, name in names.items():
            self._outcome.reports[name] = cli.ok("rules", "show", id_, "--json").json["report"]
        return self._outcome

    def _on(self, day: float) -> Cli:
        at = (START + timedelta(days=day)).isoformat()
        return self._cli.using(at=at, background_drain="off")

    def _converse(self, day: int) -> None:
        agent, chance = Agent(self._on(day)), self._chance
        agent.send("SessionStart", source="startup")
        agent.hears("Add the next report.")
        changes = []
        for lesson in LESSONS:
            count = chance.randint(1, self._habits.most_changes)
            self._outcome.changes[lesson.name] += count
            if lesson.is_command:
                for _ in range(count):
                    self._run(agent, lesson)
            else:
                path = f"app/{lesson.name}_{day}.py"
                if agent.writes(path, _module(lesson.written, count)):  # advised or denied
                    agent.writes(path, _module(lesson.obeyed, count))
                changes += [(path, lesson, number) for number in range(count)]
        if chance.random() < self._habits.agent_commits:
            agent.tries("Bash", command="git commit -am Report")
            self._commit()
            agent.finishes()
        agent.stops()
        for change in (change for change in changes if self._takes_back(change[1])):
            if chance.random() < self._habits.reverts_late:
                self._due[day + chance.randint(1, 10)].append(change)
            else:
                self._revert(*change)
        self._commit()
        agent.send("SessionEnd")

    def _run(self, agent: Agent, lesson: Lesson) -> None:
        assert agent.runs(lesson.written).input["command"] == lesson.obeyed
        agent.stops()
        if self._takes_back(lesson):
            self._outcome.reverts[lesson.name] += 1
            agent.hears(f"no, use {lesson.written.split()[0]}, not {lesson.obeyed.split()[0]}")
            agent.stops()
        agent.hears("Go on.")

    def _takes_back(self, lesson: Lesson) -> bool:
        habits = self._habits
        return self._chance.random() < (
            habits.reverts_right if lesson.right else habits.reverts_wrong
        )

    def _revert_what_is_due(self, today: int) -> None:
        for day in [day for day in self._due if day <= today]:
            for change in self._due.pop(day):
                self._revert(*change)
        self._commit()

    def _revert(self, path: str, lesson: Lesson, number: int) -> None:
        text = (self._cli.folder / path).read_text()
        obeyed, written = (_function(line, number) for line in (lesson.obeyed, lesson.written))
        assert obeyed in text
        self._cli.write({path: text.replace(obeyed, written)})
        self._outcome.reverts[lesson.name] += 1

    def _commit(self) -> None:
        self._repository.git("add", "--all")
        self._repository.commit({})


def _module(line: str, count: int) -> str:
    return _HEAD + "".join(_function(line, number) for number in range(count))


def _function(line: str, number: int) -> str:
    name = f"row{number}"
    line = line.replace("row", name).replace("at =", f"{name}.at =")
    return f"\n\ndef step_{number}({name}):\n    {line}\n    return {name}\n"
