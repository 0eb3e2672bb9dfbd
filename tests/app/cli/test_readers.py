"""`rulewheel learn`, and the `model` setting as a reader of words."""

import json
import shutil
import sys
from dataclasses import replace

import pytest

from tests.app.cli.test_learn import SAID, STATEMENT, checked, tasks
from tests.app.hooks.agents import Agent
from tests.support.model_server import ModelServer
from tests.support.samples import remark

pytestmark = pytest.mark.embedded_only

ANSWER, NOTHING = json.dumps({"lessons": [checked()]}), '{"lessons": []}'
STAND_IN = f"""#!{sys.executable}
import json, os, signal, sys
task = sys.stdin.read()
if "interrupts" in task and os.environ.get("INTERRUPT"):
    os.kill(os.getppid(), signal.SIGKILL)
print(json.dumps({{"response": {NOTHING!r}}}))
"""


@pytest.fixture
def server():
    with ModelServer() as server:
        server.say(ANSWER)
        yield server


@pytest.fixture
def programs(tmp_path):
    """All that is on the PATH, so that no test finds a client of the developer's."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    return folder


@pytest.fixture
def plain(cli, programs):
    return replace(cli, variables=cli.variables | {"PATH": str(programs)})


@pytest.fixture
def hosted(plain, server):
    return plain.using(model="openai:scripted", model_url=server.url())


def fill(cli, count, last="and so on"):
    """That many tasks, of six long remarks each."""
    texts = [f"no, not like number {n}: " + f"word{n} " * 450 for n in range(6 * count - 1)]
    cli.ingest(remark(n, text) for n, text in enumerate([*texts, last]))
    assert len(tasks(cli)) == count


def test_nothing_is_sent_until_a_person_agrees_and_they_are_asked_once(hosted, server):
    assert "until a person agrees" in hosted.ok("correct", SAID).stderr
    assert "until a person agrees" not in hosted.ok("drain").stderr
    unasked = hosted.run("learn")
    assert (unasked.code, "127.0.0.1" in unasked.stderr) == (1, True)
    by_agent = replace(hosted, variables=hosted.variables | {"CLAUDECODE": "1"})
    assert "only a person" in by_agent.run("learn", "--yes").stderr
    assert server.requests == []

    said = hosted.ok("learn", "--yes").stdout
    assert (STATEMENT in said, "rulewheel review" in said) == (True, True)

    server.say(NOTHING)
    hosted.ok("correct", "hm, that again")
    assert (len(server.requests), tasks(hosted)) == (2, [])


def test_consent_holds_for_one_project_and_one_server_until_it_is_withdrawn(hosted, server):
    hosted.ok("learn", "--yes")
    hosted.using(project="other").ok("correct", SAID)
    with ModelServer() as another:
        hosted.using(model_url=another.url()).ok("correct", SAID)
    hosted.ok("learn", "--withdraw")
    hosted.ok("drain")
    assert server.requests == another.requests == []


def test_the_model_reads_words_as_they_come_and_idle_prompts_are_forgotten(
    plain, hosted, server, repository
):
    plain.ok("init", "--agent", "claude", "--no-backfill")
    hosted.ok("learn", "--yes")
    agent = Agent(plain)
    agent.hears("No, that's wrong. I told you the suite was red")
    agent.hears("No, that's wrong, the zeppelin button should be blue")
    hosted.ok("drain")
    assert plain.only("proposals")["statement"] == STATEMENT
    assert "zeppelin" not in plain.ok("export").stdout


def test_words_that_the_model_cannot_answer_are_not_sent_again_unasked(hosted, server):
    hosted.ok("learn", "--yes")
    server.say("I cannot help.")
    assert "no usable answer" in hosted.ok("correct", SAID).stderr
    server.requests.clear()
    server.say(NOTHING)
    hosted.ok("correct", "hm, shorter answers")
    assert [SAID in request.text for request in server.requests] == [False]

    server.say(ANSWER)
    assert STATEMENT in hosted.ok("learn").stdout


def test_after_an_outage_the_model_is_left_alone_for_a_while_and_no_task_is_lost(hosted, server):
    hosted.ok("learn", "--yes")
    server.fail()
    hosted.ok("--at", "2026-03-01T10:00:00Z", "correct", SAID)
    server.recover()
    hosted.ok("--at", "2026-03-01T10:01:00Z", "drain")
    assert len(server.requests) == 1
    hosted.ok("--at", "2026-03-01T10:06:00Z", "drain")
    assert hosted.only("proposals")["statement"] == STATEMENT


def test_one_command_gives_the_model_only_some_of_a_backlog(plain, hosted, server):
    hosted.ok("learn", "--yes")
    fill(plain, 11)
    server.say(NOTHING)
    assert "More tasks wait" in hosted.ok("drain").stderr
    assert 0 < len(server.requests) <= 10


def test_the_budget_stops_a_run_and_the_next_run_goes_on(plain, hosted, server):
    fill(plain, 3)
    server.say(NOTHING)
    done = hosted.ok("learn", "--yes", "--budget", "15000")
    assert ("1 of 3 tasks read; about" in done.stdout, len(server.requests)) == (True, 1)
    assert "would pass --budget. 2 tasks left" in done.stderr
    assert "2 of 2 tasks read" in hosted.ok("learn").stdout


@pytest.mark.parametrize(
    ("status", "sent", "reason"), [(400, 3, "3 tasks in a row"), (401, 1, "no valid key")]
)
def test_a_reader_that_keeps_failing_is_given_up_on(plain, hosted, server, status, sent, reason):
    fill(plain, 4)
    server.fail(status)
    done = hosted.run("learn", "--yes")
    assert (done.code, reason in done.stderr, len(server.requests)) == (1, True, sent)
    assert len(tasks(plain)) == 4


def test_an_installed_client_is_found_and_a_killed_run_keeps_its_answers(plain, programs):
    fill(plain, 2, last="no, this one interrupts")
    assert "found no claude or codex or gemini" in plain.run("learn").stderr
    assert plain.run("learn", "--with", "cursor").code == 2
    (programs / "gemini").write_text(STAND_IN)
    (programs / "gemini").chmod(0o755)

    killed = replace(plain, variables=plain.variables | {"INTERRUPT": "1"}).spawn("learn", "--yes")

    assert (killed.code, "to Gemini CLI" in killed.stderr) == (-9, True)
    assert "1 of 1 task read" in plain.ok("learn").stdout


@pytest.mark.parametrize(
    "script", ["echo broken >&2; exit 3", 'echo \'{"response": "", "stats": 3}\'']
)
def test_a_client_that_prints_something_else_loses_nothing(plain, programs, script):
    (programs / "gemini").write_text(f"#!/bin/sh\n{script}\n")
    (programs / "gemini").chmod(0o755)
    plain.ok("correct", SAID)
    done = plain.run("learn", "--yes")
    assert (done.code, "Gemini CLI:" in done.stderr, len(tasks(plain))) == (1, True, 1)
