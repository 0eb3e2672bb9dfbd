"""One conversation with each real client, in which the model makes every mistake once.

Claude Code has the plugin beside the project's hooks, Gemini CLI the extension, and Copilot CLI
runs Claude Code's hooks beside its own.
"""

import json
from dataclasses import dataclass

import pytest

from tests.support.marks import long
from tests.support.samples import MISTAKE, preference, utcnows
from tests.system.real_agents.clients import ClaudeCode, Codex, Copilot, Gemini, Machine
from tests.system.real_agents.scripted import ScriptedModel

MENDED = MISTAKE.replace("utcnow()", "now(UTC)")
CORRECTION = "No, use rg instead of grep."


def needs_tests(action, last: str) -> str:
    needs = {"needs": {"run": "./test"}, "since": {"write": "*.py"}}
    edit = {"write": "a.py"}
    episodes = {"stops": [[edit, last]], "allows": [[edit, "./test", last]]}
    return json.dumps({"kind": "require", "before": action} | needs | episodes)


FORBID = "{kind: forbid, action: {run: npm unpublish}, stops: [npm unpublish], allows: [npm ls]}"
RULES = {
    "Keep every release.": ["--check", FORBID],
    "Vendor offline.": ["--command=uv sync", "--fix=uv sync --offline", "--scope=vendor/"],
    "Test before you push.": ["--check", needs_tests({"run": "git push"}, "git push")],
    "Test before you finish.": ["--check", needs_tests("finish", "finish")],
}


@dataclass(frozen=True)
class Conversation:
    agent: str
    machine: Machine
    model: ScriptedModel
    steps: list[str]

    def answer_to(self, step: str) -> str:
        return self.model.told(self.steps.index(step) + 1)


@pytest.fixture(scope="module", params=[ClaudeCode, Codex, *long(Gemini, Copilot)])
def talk(request, tmp_path_factory) -> Conversation:
    machine = Machine(folder := tmp_path_factory.mktemp("agent"))
    client, cli, repository = request.param(machine), machine.cli, machine.repository
    repository.git("init", "--bare", str(folder / "origin"))
    repository.git("remote", "add", "origin", str(folder / "origin"))
    cli.write({"test": "#!/bin/sh\ntest -f app/mended.py\n", "vendor/a.txt": ""})
    (repository.path / "test").chmod(0o755)
    client.deny_publishing()
    cli.ok("init", "--agent", client.name)
    client.install_again()
    cli.learn([preference("npm", "pnpm")])
    for rows in (utcnows(), [preference("pip", "uv")]):
        cli.ok("rules", "promote", cli.learn(rows), "--reason", "It has proved itself.")
    for statement, check in RULES.items():
        id_ = cli.ok("rules", "add", statement, *check, "--json").json["id"]
        cli.ok("proposals", "approve", id_, "--enforce")
    pending = cli.ok("rules", "add", "Skip the tests.", "--json").json["id"]
    steps = {
        "new rule": client.shell("CI=1 npm install zod"),
        "graduated rule": client.shell("pip --version"),
        "quoted": client.shell('pnpm exec grep "npm install"'),
        "own denial": client.shell("npm publish"),
        "forbidden": client.shell("sh -c 'npm --silent unpublish'"),
        "in a folder": client.shell("uv sync", "vendor"),
        "wrong edit": client.write("app/wrong.py", MISTAKE),
        "right edit": client.write("app/right.py", MENDED),
        "early push": client.shell("git push origin HEAD:early"),
        "early finish": None,
        "failing tests": client.shell("./test"),
        "push after failing": client.shell("git push origin HEAD:failing"),
        "mend": client.write("app/mended.py", "mended = True\n"),
        "tests": client.shell("./test"),
        "push": client.shell("git push origin HEAD:tested"),
        "approval": client.shell(f"rulewheel proposals approve {pending}"),
        **client.search("utcnow"),
        **client.delegate(),
        "late edit": client.write("app/late.py", "late = True\n"),
        "second finish": None,
        "third finish": None,
    }
    model = client.converse(CORRECTION, *steps.values())
    cli.ok("drain")
    return Conversation(client.name, machine, model, list(steps))


def test_the_rules_are_delivered_once_when_the_conversation_starts(talk) -> None:
    assert talk.model.told(0).count("maintainers approved these rules (Rulewheel)") == 1
    assert "MUST: Use `pnpm` instead of `npm`." in talk.model.told(0)


def test_commands_are_rewritten_except_codexs_which_are_advised_on_or_denied(talk) -> None:
    ran = ["npm install zod"] if talk.agent == "codex" else ["pnpm install zod", "uv --version"]
    vendored = ["uv sync --offline/vendor"] * (talk.agent != "codex")

    assert talk.machine.ran() == [*ran, "pnpm exec grep npm install", *vendored]
    assert talk.answer_to("new rule").count(": CI=1 pnpm install zod") == 1
    assert "uv --version" in talk.answer_to("graduated rule")


def test_the_users_own_deny_rule_still_holds(talk) -> None:
    assert not [line for line in talk.machine.ran() if "publish" in line]
    # A client that connects late names the MCP server here, so the name alone may stand in it.
    of_the_hook = ("pnpm", "Rulewheel:", "Rulewheel denied", "Rulewheel rewrote")
    assert not [said for said in of_the_hook if said in talk.answer_to("own denial")]


def test_a_forbidden_command_is_denied(talk) -> None:
    assert "Keep every release." in talk.answer_to("forbidden")


def test_a_scoped_rule_holds_in_the_folder_that_a_command_runs_in(talk) -> None:
    assert "Vendor offline." in talk.answer_to("in a folder")


def test_the_wrong_edit_is_denied_and_the_model_is_told_what_to_write(talk) -> None:
    app = talk.machine.repository.path / "app"

    assert ((app / "wrong.py").exists(), (app / "right.py").read_text()) == (False, MENDED)
    assert "datetime.now(UTC)" in talk.answer_to("wrong edit")


def test_a_push_goes_through_only_once_the_tests_have_passed(talk) -> None:
    pushed = talk.machine.repository.git("ls-remote", "origin")

    assert [line.rpartition("/")[2] for line in pushed.splitlines()] == ["tested"]
    for step in ("early push", "push after failing"):
        assert "`./test`" in talk.answer_to(step)


def test_an_untested_finish_is_held_twice_and_then_let_go(talk) -> None:
    for step in ("early finish", "second finish"):
        assert "Rulewheel held the end of this turn." in talk.answer_to(step)
        assert "Test before you finish." in talk.answer_to(step)
    assert len(talk.model.requests) == len(talk.steps)


def test_the_typed_correction_is_captured_once_and_no_hold_is(talk) -> None:
    heard = [c for c in talk.machine.cli.items("corrections") if c["source"] == "rulewheel/prompt"]

    assert len(heard) == 1
    assert "Use `rg` instead of `grep`." in [
        proposal["statement"] for proposal in talk.machine.cli.items("proposals")
    ]


def test_a_subagent_is_told_the_general_rules(talk) -> None:
    if "subagent" not in talk.steps:
        pytest.skip("its subagents cannot be told, or do not run in step with the script")
    assert talk.answer_to("subagent").count("maintainers approved these rules (Rulewheel)") == 1


def test_the_agent_cannot_approve_a_proposal_that_the_person_has_seen(talk) -> None:
    assert "rulewheel proposals approve" in talk.answer_to("approval")
    assert "Skip the tests." in [each["statement"] for each in talk.machine.cli.items("proposals")]


def test_the_mcp_server_answers(talk) -> None:
    assert "instead of `datetime.utcnow()`" in talk.answer_to("search")


def test_the_doctor_sees_that_the_hook_fired_and_the_finding_is_on_record_once(talk) -> None:
    checks = talk.machine.cli.ok("doctor", "--json").json["checks"]
    paths = [finding["path"] for finding in talk.machine.cli.items("findings")]

    # Beside the others, Claude Code has files here and has never run.
    assert {check["check"] for check in checks if check["status"] != "ok"} <= {"claude"} - {
        talk.agent
    }
    assert paths.count("app/wrong.py") == 1
