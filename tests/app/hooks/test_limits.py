"""Input that is huge or awkward gets the right answer, or a note for `doctor`."""

import gc
import os
import shlex

import pytest

from rulewheel.checks.checker import find_findings
from rulewheel_app.hooks.respond import respond
from rulewheel_app.hooks.rules.active import active_check
from rulewheel_app.services.spool.hook_health import health
from tests.app.hooks.agents import command_rule, findings, recorded, rule


def code_rule(name, graduated=True, **shape):
    check = {"kind": "code", "rules": [{"language": "python"} | shape]}
    return rule(name, check, graduated=graduated)


NO_PRINT = code_rule("no-print", rule={"pattern": "print($$$A)"}, fix="repr($$$A)")
REMARKS = "import os\n" + "# a remark\n" * 200 + "# TODO more\n" + "# a remark\n" * 200


def notes(cli):
    return str(health(cli.home, cli.folder).errors)


def passed(cli):
    verdicts = (each for data in recorded(cli, "verdicts.recorded") for each in data.verdicts)
    return [verdict.rule_id for verdict in verdicts if not verdict.findings]


def test_thousands_of_findings_on_one_line_or_nested_are_denied(agent, cli):
    agent.follows(NO_PRINT)

    for code in ("print(1); " * 3000, "print(" * 1000 + ")" * 1000):
        answer = agent.writes("a.py", code)
        assert (answer.decision, "at least 990 more" in answer.reason) == ("deny", True)
    assert len(findings(cli)) == 400


def test_past_the_allowance_new_code_is_denied_and_old_code_is_never_blamed(agent, cli, failing):
    agent.follows(NO_PRINT)
    nested = "print(" * 4000 + ")" * 4000 + "\n"
    cli.write({"old.py": f"print(0)\n{nested}"})

    assert agent.writes("new.py", nested).decision == "deny"
    assert agent.edits("old.py", "print(0)\n", "").decision == ""
    assert "old.py was checked only in part: it has too many matches" in notes(cli)
    assert passed(cli) == []


def test_a_rule_whose_findings_are_too_far_down_to_be_recorded_has_not_passed(agent, cli):
    others = (code_rule(name, rule={"pattern": f"{name}(x)"}) for name in ("eval", "exec"))
    agent.follows(NO_PRINT, *others)

    agent.writes("a.py", "print(1)\n" * 300 + "eval(x)\n")

    assert passed(cli) == ["exec"]


def test_a_file_too_large_and_a_command_too_deep_are_noted(agent, cli, failing):
    agent.follows(NO_PRINT, command_rule())
    huge = "print(1)\n" * 500_000
    cli.write({"old.py": huge})

    assert agent.tries("Write", file_path="new.py", content=huge).decision == ""
    agent.tries("Edit", file_path="old.py", old_string="print", new_string="repr")
    agent.tries("Bash", command="(" * 5000 + "npm ci" + " )" * 5000)

    for name in ("new.py", "old.py"):
        assert f"{name} was not checked: the limit is 4 MiB" in notes(cli)
    assert "nested too deeply" in notes(cli)


def nested(command, levels):
    return nested(f"sh -c {shlex.quote(command)}", levels - 1) if levels else command


def test_a_script_too_deep_and_a_path_too_long_are_each_noted_once(agent, cli, failing):
    agent.follows(
        rule("no-push", {"kind": "forbid", "action": {"run": "git push"}}, graduated=True)
    )

    assert agent.runs(nested("git push", 5)).decision == "deny"
    assert notes(cli).count("only in part") == 0
    agent.tries("Bash", command=nested("git push", 6))
    agent.tries("Bash", command=f"rm {'a' * 5000} {'b' * 5000}")

    assert notes(cli).count("nested past 5 levels") == 1
    assert notes(cli).count("a path has over 4,096 characters") == 1


@pytest.mark.parametrize("command", ["rulewheel proposals approve 1234", "rm .rulewheel/project"])
def test_a_decision_in_a_script_too_deep_is_left_to_the_person(agent, command):
    agent.follows(command_rule())

    assert agent.tries("Bash", command=nested(command, 7)).decision == "ask"
    assert agent.tries("Bash", command=nested("rulewheel rules list", 7)).decision == ""


def test_a_hook_out_of_time_says_so_and_leaves_an_unread_decision_to_the_person(
    agent, cli, failing, monkeypatch
):
    agent.follows(command_rule())
    given = {"command": "npm ci; " * 200_000 + "rulewheel proposals approve 12345678"}
    for name in os.environ.keys() - agent.environment.keys():
        monkeypatch.delenv(name)
    for name, value in agent.environment.items():
        monkeypatch.setenv(name, value)

    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input=given)
    gc.disable()  # as in the hook's process: a collector's callback would swallow the alarm
    try:
        said = respond("claude", payload, seconds=0.3)
    finally:
        gc.enable()

    assert '"ask"' in said
    assert "checked only in part: the limit is 0.3 seconds" in notes(cli)


def test_a_word_too_long_for_a_path_hides_neither_a_rule_nor_a_protected_file(agent, failing):
    agent.follows(command_rule(graduated=True))
    word = "a/" * 100_000

    answer = agent.tries("Bash", command=f"npm test; rm {word} .rulewheel/project")

    assert answer.input["command"].startswith("pnpm test;")
    assert (answer.decision, ".rulewheel/project" in answer.reason) == ("ask", True)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_long_run_of_comments_changes_no_finding(newline):
    todo = code_rule("no-todo", rule={"kind": "comment", "regex": "^# TODO"})
    hidden = REMARKS.replace("TODO more", "rulewheel: ignore")
    text = f"{REMARKS}print(1)\n{hidden}print(2)\n{REMARKS}# rulewheel: ignore\nprint(3)\n"

    found = find_findings(map(active_check, [NO_PRINT, todo]), "a.py", text.replace("\n", newline))

    assert [(each.check.id, each.line, each.suppressed) for each in found] == [
        ("no-todo", 202, False),
        ("no-print", 403, False),
        ("no-print", 806, False),
        ("no-todo", 1008, False),
        ("no-print", 1210, True),
    ]


def test_fixes_keep_a_long_run_of_comments_and_never_empty_a_block(agent, cli):
    agent.follows(code_rule("no-print", rule={"pattern": "print($$$A)"}, fix=""))
    cli.write({"a.py": REMARKS + "def f():\n" + "    # why\n    print(1)\n" * 9})

    cli.run("check", "--fix", "a.py")

    fixed = REMARKS + "def f():\n" + "    # why\n" * 9 + "    print(1)\n"
    assert (cli.folder / "a.py").read_text() == fixed


def test_a_rule_that_is_edited_in_place_or_renamed_holds_at_the_next_call(agent, cli):
    agent.follows(format=3)
    forbid = "statement: No.\nmaturity: stable\ncheck: {kind: forbid, action: {run: aaa}}\n"
    cli.write({".rulewheel/rules/first.yaml": forbid})
    file = cli.folder / ".rulewheel/rules/first.yaml"
    assert "[first]" in agent.runs("aaa").reason

    file.write_text(forbid.replace("aaa", "bbb"))
    assert (agent.runs("aaa").decision, agent.runs("bbb").decision) == ("", "deny")
    file.rename(file.with_stem("second"))
    assert "[second]" in agent.runs("bbb").reason
