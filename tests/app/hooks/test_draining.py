import json
import socket
import subprocess
import sys
from dataclasses import replace

import pytest
import structlog

from rulewheel.errors import RulewheelError
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Lock
from rulewheel_app.services.spool import upkeep
from rulewheel_app.services.spool.background import drain
from rulewheel_app.services.spool.erase_hook_files import forget_conversations, forget_project
from rulewheel_app.services.spool.hook_health import health
from tests.app.hooks.agents import UTCNOW, Agent, command_rule, stored
from tests.app.http.api import bearer, in_thread
from tests.support.cli import Cli, finished
from tests.support.cluster import eventually
from tests.support.samples import day, preference


@pytest.fixture
def in_background(monkeypatch):
    """What the detached process does, in this one."""

    def run(cli, catch_up=False):
        for name, value in cli.environment.items():
            monkeypatch.setenv(name, value)
        drain(Place.around(str(cli.folder)), catch_up)

    return run


@pytest.fixture
def team(tmp_path):
    """A server with a command line of its own, and a producer's token for it."""
    before = structlog.get_config()
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    own = Cli(tmp_path / "team", tmp_path / "office").using(project="shop")
    token = bearer(own, "laptop", "producer", "shop")["Authorization"].split()[1]
    with in_thread(own.home) as api:
        yield own, str(api.base_url), token
    structlog.configure(**before)


@pytest.fixture
def silent():
    """A server that would never answer."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


def test_a_correction_becomes_a_proposal_in_the_background_with_no_import_from_the_repository(
    agent, cli
):
    cli.write({"pydantic.py": "raise SystemExit", "rulewheel_app/__init__.py": "raise SystemExit"})
    payload = agent.payload("UserPromptSubmit", prompt="use uv instead of pip")

    result = finished(agent.start(payload, RULEWHEEL_BACKGROUND_DRAIN="", RULEWHEEL_AT=day(0)))

    assert (result.code, result.stderr) == (0, "")
    eventually(lambda: health(cli.home, cli.folder).drained_at)
    state = health(cli.home, cli.folder)
    assert (state.drain_error, state.spool_size) == (None, 0)
    assert "uv" in cli.only("proposals")["statement"]
    times = {json.loads(line)["time"][:10] for line in cli.ok("export").stdout.splitlines()}
    assert times == {day(0)[:10]}


def test_tool_calls_start_no_drain_and_never_reach_for_the_server(agent, cli, silent):
    agent.follows(command_rule())
    url = f"http://127.0.0.1:{silent.getsockname()[1]}"
    agent = replace(agent, cli=cli.using(server_url=url, background_drain="on"))

    for _ in range(100):
        assert agent.tries("Bash", command="npm test").input

    assert not list(cli.home.rglob("drain.*"))
    assert agent.cli.run("corrections", "list").code == 0
    with pytest.raises(BlockingIOError):
        silent.accept()


def test_another_projects_command_leaves_the_spool_alone(agent, cli):
    agent.hears("use uv instead of pip")

    assert cli.ok("--project", "other", "corrections", "list", "--json").json["total"] == 0
    assert len(cli.items("corrections")) == 1


def test_a_drain_that_was_killed_before_it_cleared_the_spool_doubles_nothing(agent, cli):
    agent.follows(command_rule())
    agent.hears("use uv instead of pip")
    agent.runs("npm test")
    agent.stops()
    files = {file: file.read_bytes() for file in cli.home.rglob("spool/*")}
    digest = cli.digest()

    for file, data in files.items():
        file.write_bytes(data)

    assert cli.digest() == digest


def test_a_conversation_that_never_says_it_ended_ends_when_it_is_idle(agent, cli):
    agent.follows(command_rule())
    replace(agent, cli=cli.using(at=day(0))).runs("npm test")
    replace(agent, cli=cli.using(at=day(0))).hears("Go on")

    assert cli.using(at=day(0.1)).only("findings")["basis"] is None
    assert cli.using(at=day(1)).only("findings")["basis"] == "kept"


def test_captures_wait_for_a_team_server_and_its_rules_come_back(agent, cli, team, in_background):
    office, url, token = team
    office.learn([preference("npm", "pnpm")])
    agent.follows()
    agent.hears("use uv instead of pip")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = cli.using(server_url=f"http://127.0.0.1:{closed.getsockname()[1]}").run("drain")
    refused = cli.using(server_url=url, server_token="rwt_wrong").run("drain")
    assert (down.code, refused.code) == (1, 1)
    assert "cannot be reached" in down.stderr
    assert "401" in health(cli.home, cli.folder).drain_error

    in_background(cli.using(server_url=url, server_token=token))

    assert eventually(lambda: office.items("proposals"))[0]["statement"].startswith("Use `uv`")
    assert agent.runs("npm test").input == {"command": "pnpm test"}
    assert health(cli.home, cli.folder).drain_error is None
    assert token.encode() not in stored(cli)


def test_nothing_goes_to_a_server_that_only_an_untrusted_file_names(agent, cli, silent, team):
    office, url, token = team
    agent.follows()
    agent.hears("use uv instead of pip")
    cli = cli.using(server_token=token)
    cli.write({"rulewheel.yaml": f"server_url: {url}\n"})
    assert "server_url" in cli.ok("trust").stdout
    cli.write({"rulewheel.yaml": f"server_url: http://127.0.0.1:{silent.getsockname()[1]}\n"})

    assert "rulewheel trust" in cli.run("drain").stderr
    (cli.folder / "vendor").mkdir()
    (cli.folder / "rulewheel.yaml").rename(cli.folder / "vendor/rulewheel.yaml")
    assert "rulewheel trust" in cli.within(cli.folder / "vendor").run("drain").stderr
    with pytest.raises(BlockingIOError):
        silent.accept()

    cli.write({"rulewheel.yaml": f"server_url: {url}\nwindow_days: 30\n"})
    cli.ok("drain")
    assert eventually(lambda: office.items("corrections"))


@pytest.mark.parametrize(
    "line",
    [
        "home: stolen",
        "model: openai:any",
        "meta_loop: {enabled: true, rules: [{name: x, import: 'local:Rule'}]}",
    ],
)
def test_the_background_does_not_act_on_an_untrusted_file(agent, cli, in_background, line):
    cli.write({"rulewheel.yaml": f"{line}\n"})
    cli = replace(cli, variables={"RULEWHEEL_HOME": "", "XDG_DATA_HOME": str(cli.home)})
    Agent(cli).hears("use uv instead of pip")

    with pytest.raises(RulewheelError, match=f"sets {line.partition(':')[0]}.*rulewheel trust"):
        in_background(cli)

    assert health(cli.home / "rulewheel", cli.folder).spool_size == 1
    assert not list(cli.home.parent.rglob("rulewheel.db"))


def test_files_catch_up_at_the_start_only_where_that_is_safe(agent, cli, team, in_background):
    office, url, token = team
    office.learn([preference("npm", "pnpm")])
    agent.follows()
    cli = cli.using(server_url=url, server_token=token)

    def caught_up(catch_up=True):
        in_background(cli, catch_up)
        return "pnpm" in str(cli.bundle())

    assert not caught_up()
    cli.ok("trust")
    assert not caught_up(catch_up=False)
    cli.write({".git/MERGE_HEAD": "0" * 40})
    assert not caught_up()
    cli.write({".git/MERGE_HEAD": None})
    assert caught_up()


def test_a_third_drain_ends_at_once_while_one_runs_and_one_waits(agent, cli):
    agent.hears("use uv instead of pip")
    place = Place(str(cli.home), Place.around(str(cli.folder)).checkout)
    command = [sys.executable, "-m", "rulewheel_app.services.spool", str(cli.folder)]

    with Lock(place.file("drain.lock"), 0), Lock(place.file("drain.next.lock"), 0):
        subprocess.run(command, env=cli.environment, check=True)

    assert health(cli.home, cli.folder).spool_size == 1


def test_forgetting_clears_what_the_hook_remembers(agent, cli):
    agent.follows()
    agent.writes("a.py", UTCNOW)
    agent.writes("b.py", "zebra = 1\n")
    agent.runs("make giraffe")
    cli.ok("drain")

    forget_conversations(cli.home, "shop", [agent.session], ["a.py"])
    assert [word in stored(cli) for word in (b"utcnow", b"giraffe", b"zebra")] == [0, 0, 1]
    forget_project(cli.home, "shop")
    assert b"zebra" not in stored(cli)


def test_a_full_spool_loses_its_oldest_verdicts_says_so_and_keeps_corrections(
    agent, cli, failing, in_background, monkeypatch
):
    monkeypatch.setattr(upkeep, "_MOST_SPOOLED", 3)
    agent.follows(command_rule())
    agent.hears("use rg instead of grep")
    for number in range(5):
        agent.tries("Bash", command=f"npm run job{number}")

    in_background(cli)

    assert len(cli.items("corrections")) == 1
    assert sorted(found["snippet"][-4:] for found in cli.items("findings")) == [
        f"job{number}" for number in (2, 3, 4)
    ]
    assert "2 firings are lost" in health(cli.home, cli.folder).errors[0].cause
