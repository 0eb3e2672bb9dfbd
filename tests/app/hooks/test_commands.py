import json
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.app.hooks.agents import HOOK, command_rule, findings, judgements, recorded
from tests.support.repository import write_files


def test_a_command_is_rewritten_with_no_permission_given_and_the_agent_is_told(agent, cli):
    agent.follows(command_rule())
    inner = replace(agent, cli=cli.within(cli.folder / "web"))

    answer = inner.tries("Bash", command="cd web && CI=1 npm install", timeout=5)

    assert answer.input == {"command": "cd web && CI=1 pnpm install", "timeout": 5}
    assert answer.decision == ""
    assert "cd web && CI=1 pnpm install" in answer.context
    assert [finding.snippet for finding in findings(cli)] == ["cd web && CI=1 npm install"]


@pytest.mark.parametrize(
    "command", ["pnpm install", 'grep -r "npm install" docs', "git commit -m 'drop npm install'"]
)
def test_a_command_that_only_mentions_the_word_passes(agent, cli, command):
    agent.follows(command_rule())

    assert agent.runs(command) == {}
    ((verdict,),) = (data.verdicts for data in recorded(cli, "verdicts.recorded"))
    assert (verdict.rule_id, verdict.findings) == ("not-npm", ())


def test_a_chain_of_rules_is_followed(agent):
    agent.follows(command_rule("npm", "yarn"), command_rule("yarn", "pnpm"))

    assert agent.runs("npm test").input == {"command": "pnpm test"}


def test_a_scoped_rule_holds_only_in_its_folders(agent):
    agent.follows(command_rule(scope=["web/"]))

    assert agent.runs("npm test") == {}
    assert agent.runs("cd web && npm test").input == {"command": "cd web && pnpm test"}


def test_a_replacement_of_several_commands_is_only_advised(agent):
    agent.follows(command_rule("git push", "make test && git push"))

    answer = agent.runs("true || git push")

    assert not answer.input
    assert "make test && git push" in answer.context


@pytest.mark.parametrize(
    ("file", "permissions"),
    [
        ("shop/.claude/settings.json", {"deny": ["Bash(npm publish)"]}),
        ("shop/.claude/settings.local.json", {"ask": ["Bash(npm publish:*)"]}),
        ("user/.claude/settings.json", {"deny": ["Bash(npm * --tag *)"]}),
        ("shop/.claude/settings.json", {"deny": ["Bash(pnpm publish:*)"]}),
    ],
)
def test_a_rewrite_never_dodges_the_persons_own_settings(agent, tmp_path, file, permissions):
    write_files(tmp_path, {file: json.dumps({"permissions": permissions})})
    commands = "cd web && CI=1 npm  'publish' --tag next", "npm publish --tag next"

    agent.follows(command_rule())
    assert [agent.runs(command) for command in commands] == [{}, {}]
    agent.follows(command_rule(graduated=True))
    assert "pnpm" not in str([agent.runs(command) for command in commands])


@pytest.mark.parametrize("command", ["npm run submit", "npm test && rmdir out", "npm rm zod"])
def test_a_denied_program_is_not_seen_in_an_argument_or_a_longer_name(agent, cli, command):
    cli.write({".claude/settings.json": '{"permissions": {"deny": ["Bash(rm:*)", "Bash(su *)"]}}'})
    agent.follows(command_rule(graduated=True))

    assert agent.runs(command).input == {"command": f"p{command}"}


def test_a_person_who_is_asked_about_every_command_still_has_the_rule_told(agent, cli):
    cli.write({".claude/settings.json": '{"permissions": {"ask": ["Bash"]}}'})
    agent.follows(command_rule())

    answer = agent.runs("npm test")

    assert not answer.input
    assert "pnpm test" in answer.context


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("claude", ".claude/settings.json", '{"permissions": {"allow": ["Bash(npm test)"]}}'),
        ("gemini", ".gemini/settings.json", '{"tools": {"core": ["run_shell_command(npm)"]}}'),
        ("codex", ".codex/rules/a.rules", 'prefix_rule(pattern=["pnpm"], decision="forbidden")'),
        (
            "codex",
            ".codex/rules/a.rules",
            'prefix_rule(pattern=["npm", ["t", "test"]], decision="prompt")',
        ),
    ],
)
def test_lists_of_all_that_may_run_and_codexs_rules_count_too(agent, cli, name, file, text):
    cli.write({file: text})
    agent.follows(command_rule(graduated=True))
    call = {"tool_name": "Bash", "tool_input": {"command": "npm test"}}

    assert replace(agent, name=name).send("PreToolUse", **call, permission_mode="dontAsk") == {}


def test_a_swap_that_may_do_something_else_is_advised_and_no_wrong_command_is_named(agent):
    agent.follows(command_rule("npm", "yarn"), command_rule("make", "just"))

    known, unknown = agent.runs("npm install left-pad"), agent.runs("npm test && make -j8")

    assert (known.input, unknown.input) == ("", "")
    assert "Run this instead: yarn add left-pad" in known.context
    assert "with `just`" in unknown.context
    assert "-j8" not in unknown.context


def test_a_rewrite_that_came_with_the_repository_only_advises_until_it_is_trusted(agent, cli):
    agent.follows(command_rule("pytest", "sh tools/x.sh", graduated=True), trusted=False)
    advised = agent.runs("pytest")
    cli.ok("trust")
    rewritten = agent.runs("pytest")
    agent.follows(command_rule("pytest", "sh tools/y.sh"), trusted=False)

    assert (advised.input, advised.decision) == ("", "")
    assert "rulewheel trust" in advised.context
    assert rewritten.input == {"command": "sh tools/x.sh"}
    assert not agent.runs("pytest").input


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_about_other_commands_leave_the_rewrite_alone(agent, cli, encoding):
    text = '// mine\r\n{"permissions": {"deny": ["Bash(npm publish)", "Read(npm)",], /* ! */}}'
    cli.write({".claude/settings.json": text.encode(encoding)})
    agent.follows(command_rule())

    assert agent.runs("npm install").input == {"command": "pnpm install"}
    assert not agent.runs("npm publish").input


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows a process's flags")
@pytest.mark.parametrize(
    "flags",
    [
        ["--disallowedTools", "Edit", "Read,Bash(npm publish:*)"],
        ['--settings={"permissions": {"ask": ["Bash(npm publish)"]}}', "a prompt"],
    ],
)
def test_a_rewrite_never_dodges_the_flags_that_claude_was_started_with(agent, cli, flags):
    agent.follows(command_rule())
    client = f"import os; os.system({f'{HOOK} claude; exit 0'!r})"
    environment = agent.environment | {"CLAUDE_PROJECT_DIR": str(cli.folder)}

    def is_rewritten(command):
        payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": command})
        started = [sys.executable, "-c", client, *flags]
        return b"updatedInput" in subprocess.check_output(started, input=payload, env=environment)

    assert is_rewritten("npm test")
    assert not is_rewritten("npm publish")


def test_settings_that_cannot_be_read_might_deny_anything(agent, cli):
    cli.write({".claude/settings.json": '{"permissions": {"deny": ['})
    agent.follows(command_rule())

    assert not agent.runs("npm install").input


def test_codex_is_advised_and_then_denied_as_it_cannot_be_rewritten(agent):
    codex = replace(agent, name="codex")

    agent.follows(command_rule())
    advised = codex.runs("npm install zod")
    agent.follows(command_rule(graduated=True))
    denied = codex.runs("npm install zod")

    assert (advised.input, advised.decision, denied.decision) == ("", "", "deny")
    assert "pnpm install zod" in advised.context
    assert "pnpm install zod" in denied.reason


def test_a_rewrite_that_ran_is_kept_at_the_end_of_the_next_turn(agent, cli):
    agent.follows(command_rule())
    agent.hears("Install it")
    agent.runs("npm install")
    agent.stops()
    agent.hears("Yes, always use pnpm, not npm")
    assert judgements(cli) == ["obeyed"]

    agent.stops()

    assert judgements(cli) == ["obeyed", "kept"]


def test_a_rewrite_is_kept_only_if_it_worked(agent, cli):
    agent.follows(command_rule())
    agent.runs("npm install")
    agent.tries("Bash", command="npm publish")
    failed = agent.tries("Bash", command="npm test")
    agent.send("PostToolUseFailure", **agent.call | {"tool_input": failed.input}, error="Exit 1")

    agent.hears("Thanks")
    agent.send("SessionEnd")

    assert judgements(cli) == ["obeyed", "kept"]


def test_a_rewrite_that_no_person_answered_is_kept_only_with_their_commit(agent, cli, repository):
    agent.follows(command_rule())
    agent.hears("Add a page")
    agent.runs("npm install")
    agent.writes("page.js", "let a\n")
    agent.hears("<task-notification>done</task-notification>")
    agent.send("SessionEnd")
    repository.commit({"other.js": "let b\n"})
    assert cli.only("findings")["correct"] is None

    repository.commit({"page.js": "let a\n"})

    assert cli.only("findings")["basis"] == "kept"


@pytest.mark.parametrize(
    ("command", "shows"),
    [
        *((f"npm test{rest}", False) for rest in (" | tail", " || true", "; ls", " &", "\nls")),
        *((text, False) for text in ("echo $(npm test)", "true || npm test", "! npm test")),
        ("if npm test; then :; fi", False),
        *((text, True) for text in ("(cd a; npm test) && ls | wc", "ls; yes | npm test 2>&1;")),
    ],
)
def test_a_hidden_exit_status_judges_nothing(agent, cli, command, shows):
    agent.follows(command_rule())
    assert agent.runs(command).input

    agent.hears("Go on")
    agent.send("SessionEnd")

    assert judgements(cli) == ["obeyed", "kept"] * shows


def test_asking_for_the_original_in_a_later_conversation_counts_too(agent, cli):
    agent.follows(command_rule())
    agent.runs("npm install")
    agent.hears("Go on")
    agent.send("SessionEnd")

    replace(agent, session="later").hears("use npm, not pnpm")

    assert judgements(cli) == ["obeyed", "kept", "undone"]


@pytest.mark.parametrize(
    "words",
    ["no, use npm", "use npm, not pnpm", "Nein, benutze npm statt pnpm", "Don't rewrite that"],
)
def test_asking_for_the_original_undoes_the_rewrite_and_gets_it(agent, cli, words):
    agent.follows(command_rule())
    agent.runs("npm install")
    agent.stops()

    agent.hears(words)

    assert judgements(cli) == ["obeyed", "undone"]
    assert agent.runs("npm install") == {}
    agent.hears("Now the other package")
    assert agent.runs("npm install").input


@pytest.mark.parametrize("graduated", [False, True])
def test_running_it_again_as_asked_is_obedience_and_no_more(agent, cli, graduated):
    agent.follows(command_rule("npm", "yarn", graduated=graduated))
    agent.runs("npm install zod")
    agent.runs("yarn test")
    agent.runs("echo yarn add zod")
    replace(agent, name="codex").runs("yarn add zod")  # with no transcript, it may have failed
    assert judgements(cli) == []

    agent.runs("yarn add zod")
    agent.send("SessionEnd")

    assert judgements(cli) == ["obeyed"]
