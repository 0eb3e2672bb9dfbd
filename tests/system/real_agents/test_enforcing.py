"""One conversation with each real client, in which the model makes every mistake once."""

import json
from dataclasses import dataclass

import pytest

from tests.support.samples import MISTAKE, preference, utcnows
from tests.system.real_agents.clients import ClaudeCode, Codex, Machine
from tests.system.real_agents.scripted import ScriptedModel

MENDED = MISTAKE.replace("utcnow()", "now(UTC)")


@dataclass(frozen=True)
class Conversation:
    agent: str
    machine: Machine
    model: ScriptedModel
    steps: list[str]

    def answer_to(self, step: str) -> str:
        return self.model.told(self.steps.index(step) + 1)


@pytest.fixture(scope="module", params=[ClaudeCode, Codex])
def talk(request, tmp_path_factory) -> Conversation:
    machine = Machine(tmp_path_factory.mktemp("agent"))
    client, cli = request.param(machine), machine.cli
    if client.name == "claude":
        own = {"permissions": {"deny": ["Bash(npm publish:*)"]}}
        cli.write({".claude/settings.json": json.dumps(own)})
    else:
        own = 'prefix_rule(pattern=["npm", "publish"], decision="forbidden")\n'
        cli.write({".codex/rules/own.rules": own})
    cli.ok("init", "--agent", client.name)
    cli.learn([preference("npm", "pnpm")])
    for rows in (utcnows(), [preference("pip", "uv")]):
        cli.ok("rules", "promote", cli.learn(rows), "--reason", "It has proved itself.")
    pending = cli.ok("rules", "add", "Skip the tests.", "--json").json["id"]
    waiting, search = client.mcp("search_rules", query="utcnow")
    steps = {
        "new rule": client.shell("CI=1 npm install zod"),
        "graduated rule": client.shell("pip --version"),
        "quoted": client.shell('pnpm exec grep "npm install"'),
        "forbidden": client.shell("npm publish"),
        "wrong edit": client.write("app/wrong.py", MISTAKE),
        "right edit": client.write("app/right.py", MENDED),
        "approval": client.shell(f"rulewheel proposals approve {pending}"),
        "waiting": waiting,
        "search": search,
    }
    model = client.converse("Add a timestamp to the orders.", *steps.values())
    return Conversation(client.name, machine, model, list(steps))


def test_the_rules_are_delivered_when_the_conversation_starts(talk: Conversation) -> None:
    assert "MUST: Use `pnpm` instead of `npm`." in talk.model.told(0)


def test_claudes_commands_are_rewritten_and_codexs_advised_on_or_denied(talk: Conversation) -> None:
    ran = {
        "claude": ["pnpm install zod", "uv --version", "pnpm exec grep npm install"],
        "codex": ["npm install zod", "pnpm exec grep npm install"],
    }
    assert talk.machine.ran() == ran[talk.agent]
    assert "CI=1 pnpm install zod" in talk.answer_to("new rule")
    assert "uv --version" in talk.answer_to("graduated rule")


def test_the_users_own_deny_rule_still_holds(talk: Conversation) -> None:
    assert not [line for line in talk.machine.ran() if "publish" in line]
    assert {"claude": "has been denied", "codex": "forbid"}[talk.agent] in talk.answer_to(
        "forbidden"
    )


def test_the_wrong_edit_is_denied_and_the_model_is_told_what_to_write(talk: Conversation) -> None:
    app = talk.machine.repository.path / "app"

    assert {file.name: file.read_text() for file in app.iterdir()} == {"right.py": MENDED}
    assert "datetime.now(UTC)" in talk.answer_to("wrong edit")


def test_the_agent_cannot_approve_a_proposal_that_the_person_has_seen(talk: Conversation) -> None:
    assert "rulewheel proposals approve" in talk.answer_to("approval")
    assert talk.machine.cli.only("proposals")["statement"] == "Skip the tests."


def test_the_mcp_server_answers(talk: Conversation) -> None:
    assert "instead of `datetime.utcnow()`" in talk.answer_to("search")


def test_the_doctor_sees_that_the_hook_fired_and_the_finding_is_on_record(talk) -> None:
    checks = talk.machine.cli.ok("doctor", "--json").json["checks"]

    assert {check["status"] for check in checks} == {"ok"}
    assert "app/wrong.py" in [finding["path"] for finding in talk.machine.cli.items("findings")]
