"""Rules about conduct, in one conversation with each real client."""

import pytest

from tests.app.hooks.agents import bundle, corrections, rule
from tests.system.real_agents.clients import ClaudeCode, Codex, Machine
from tests.system.real_agents.test_enforcing import Conversation

TESTS = {"kind": "require", "needs": {"run": "./test"}, "since": {"write": "*.py"}}
CHECKS = {
    "0bad1dea": {"kind": "forbid", "action": {"run": "npm publish"}},
    "7e57ed00": TESTS | {"before": {"run": "git push"}},
    "f1415400": TESTS | {"before": "finish"},
}


def converse(kind, folder, steps_of) -> Conversation:
    machine = Machine(folder)
    client, repository = kind(machine), machine.repository
    repository.git("init", "--bare", str(folder / "origin"))
    repository.git("remote", "add", "origin", str(folder / "origin"))
    machine.cli.ok("init", "--agent", client.name)
    project = (repository.path / ".rulewheel/project").read_text().strip()
    rules = [rule(name, check, graduated=True) for name, check in CHECKS.items()]
    files = {".rulewheel/rules.json": bundle(*rules, project=project, format=2)}
    repository.write(files | {"test": "#!/bin/sh\ntest -f app/mended.py\n"})
    (repository.path / "test").chmod(0o755)
    steps = steps_of(client)
    model = client.converse("Raise the limit.", *steps.values())
    return Conversation(client.name, machine, model, list(steps))


@pytest.fixture(scope="module", params=[ClaudeCode, Codex])
def talk(request, tmp_path_factory) -> Conversation:
    def steps(client):
        return {
            "forbidden": client.shell("sh -c 'npm --silent publish'"),
            "edit": client.write("app/limit.py", "limit = 2\n"),
            "early push": client.shell("git push origin HEAD:early"),
            "early finish": None,
            "failing tests": client.shell("./test"),
            "push after failing": client.shell("git push origin HEAD:failing"),
            "mend": client.write("app/mended.py", "mended = True\n"),
            "tests": client.shell("./test"),
            "push": client.shell("git push origin HEAD:tested"),
            "finish": None,
        }

    return converse(request.param, tmp_path_factory.mktemp("agent"), steps)


def test_a_forbidden_command_is_denied(talk):
    assert talk.machine.ran() == []
    assert "Follow 0bad1dea." in talk.answer_to("forbidden")


def test_a_push_goes_through_only_once_the_tests_have_passed(talk):
    pushed = talk.machine.repository.git("ls-remote", "origin")
    assert [line.rpartition("/")[2] for line in pushed.splitlines()] == ["tested"]
    for step in ("early push", "push after failing"):
        assert "`./test`" in talk.answer_to(step)


def test_an_early_finish_is_held_and_a_tested_one_is_not(talk):
    assert "Follow f1415400." in talk.answer_to("early finish")
    assert len(talk.model.requests) == len(talk.steps)


@pytest.mark.parametrize("kind", [ClaudeCode, Codex])
def test_an_agent_that_cannot_satisfy_the_rule_is_let_go(kind, tmp_path):
    talk = converse(kind, tmp_path, lambda client: {"edit": client.write("app/a.py", "a = 1\n")})

    held = ["Follow f1415400." in talk.model.told(n) for n in range(2, len(talk.model.requests))]
    assert held == [True, True]
    assert corrections(talk.machine.cli) == []
