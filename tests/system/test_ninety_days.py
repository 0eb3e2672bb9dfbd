"""Three months of a team's work, in simulated time, through the commands and the hook alone."""

from collections.abc import Iterator
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.app.hooks.agents import NOW, UTCNOW, Agent
from tests.support.cli import Cli
from tests.support.cluster import Cluster, cluster
from tests.support.marks import long
from tests.support.repository import Repository
from tests.support.samples import change, preference, remark, timeout, utcnow

# Ahead of the workers' clock, so that their own daily job finds nothing to do.
START = datetime.now(UTC) + timedelta(days=14)
PRINTING = "def run(job):\n    {}\n    return job\n"


def when(day: float) -> str:
    return (START + timedelta(days=day)).isoformat()


def printing(number: int, **fields: str) -> dict[str, str]:
    return change("print", number, "print(NOUN.id)", "log.info(NOUN.id)", **fields)


def approve_the_first_rules(cli: Cli) -> dict[str, str]:
    lessons = (utcnow, timeout, printing, remark)
    rows = [row(n) | {"occurred_at": when(-1 - n)} for row in lessons for n in range(4)]
    cli.ingest([*rows, preference("npm", "pnpm") | {"occurred_at": when(-1)}])
    for number in range(12):
        cli.using(at=when(-5 + number / 3)).ok("record", "task", "succeeded", "--no-wait")
    proposals = cli.items("proposals")
    words = {
        "code": "utcnow",
        "command": "pnpm",
        "guidance": "tests",
        "noisy": "print",
        "weak": "timeout",
    }
    return {
        name: cli.approve(next(p["id"] for p in proposals if word in p["statement"]))
        for name, word in words.items()
    }


def a_day_of_work(cli: Cli, day: int, repository: Repository) -> None:
    """An agent makes three mistakes, is told, and mends them. A person commits the result."""
    agent = Agent(cli)
    agent.send("SessionStart", source="startup")
    agent.hears("Add the next report.")
    agent.writes(f"app/seen_{day}.py", UTCNOW)
    agent.writes(f"app/seen_{day}.py", NOW)
    agent.writes(f"app/job_{day}.py", PRINTING.format("print(job.id)"))
    agent.writes(f"app/job_{day}.py", PRINTING.format("log.info(job.id)"))
    assert agent.runs(f"npm install report-{day}").input["command"] == f"pnpm install report-{day}"
    agent.stops()
    repository.git("add", "app")
    repository.commit({})
    agent.send("SessionEnd")


@pytest.fixture(params=["embedded", *long("cluster")])
def team(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Cluster | None]:
    with cluster(tmp_path) if request.param == "cluster" else nullcontext() as running:
        yield running


def test_good_rules_are_proven_a_noisy_one_is_narrowed_and_a_weak_one_fails_the_gate(
    team: Cluster | None, tmp_path: Path
) -> None:
    cli = team.cli if team else Cli(tmp_path / "home", tmp_path / "work")
    other, repository = Cli(tmp_path / "other", tmp_path / "other"), Repository(cli.folder)

    def on(day: float) -> Cli:
        return cli.using(at=when(day), background_drain="off")

    def maturities(day: float) -> dict[str, str]:
        on(day).ok("rules", "graduate")
        levels = {rule["id"]: rule["maturity_level"] for rule in on(day).items("rules")}
        return {name: levels[id_] for name, id_ in rules.items()}

    repository.commit({"README": "A shop.\n"})
    rules = approve_the_first_rules(on(0))
    for day in range(1, 23):
        a_day_of_work(on(day), day, repository)
    assert set(maturities(29).values()) == {"experimental"}
    assert maturities(31) == dict.fromkeys(rules, "stable") | {"weak": "experimental"}
    assert Agent(on(32)).writes("app/late.py", UTCNOW).decision == "deny"
    assert on(32).run("recurrence", "--check").code == 0

    # Scripts are meant to print, so people suppress that rule there.
    suppressed = PRINTING.format("print(job.id)  # rulewheel: ignore")
    cli.write({f"scripts/run_{number}.py": suppressed for number in range(4)})
    on(40).ok("check", "scripts")
    assert maturities(41)["noisy"] == "experimental"
    on(42).ingest([timeout(9, occurred_at=when(42))])
    step = {v["rule"]: v["severity"] for v in on(50).ok("meta", "run", "--json").json["verdicts"]}
    assert "pass" not in (step["noisy_rule"], step["rule_recurrence"])
    (narrowing,) = (p for p in on(50).items("proposals") if p["origin"] == "judgements")
    tested = [
        narrowing["backtest"][n] for n in ("caught", "false_findings", "false_findings_flagged")
    ]
    assert (narrowing["rule_id"], tested) == (rules["noisy"], [22, 4, 0])
    on(51).approve(narrowing["id"])
    cli.write(dict.fromkeys(("scripts/new.py", "app/new.py"), PRINTING.format("print(job.id)")))
    assert [f["path"] for f in on(52).findings("scripts/new.py", "app/new.py")] == ["app/new.py"]

    for day in range(60, 91, 3):
        a_day_of_work(on(day), day, repository)
    levels = maturities(90.5)
    assert [levels[name] for name in ("code", "command", "guidance")] == ["proven"] * 3
    gate = on(90.5).run("recurrence", "--check", "--json")
    by_id = {item["rule_id"]: item for item in gate.json["items"]}
    assert (gate.code, gate.json["faults"]) == (1, [])
    assert [id_ for id_, item in by_id.items() if item["fails"]] == [rules["weak"]]
    assert by_id[rules["code"]]["effect"]["trend"] == "fell"
    log = on(90.5).ok("audit", "--json", "--limit", "100").json["items"]
    assert {entry["action"] for entry in log if entry["actor"]} == {"proposal.approve"}

    digest = cli.digest()
    if team:
        team.wipe_database()
    cli.ok("rebuild", *["--from-topics"] * bool(team))
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    assert cli.digest() == other.digest() == digest
