import inspect
import random
import textwrap
from dataclasses import replace

import pytest

from benchmarks.check import rule_files
from rulewheel.checks.checker import Checker
from rulewheel_app.hooks.rules.active import active_check
from tests.app.hooks.agents import (
    NOW,
    UTCNOW,
    Agent,
    command_rule,
    findings,
    judgements,
    recorded,
    rule,
    stored,
    utcnow_rule,
)
from tests.support.repository import Repository
from tests.support.samples import preference, utcnows

PATCH = """*** Begin Patch
*** Update File: app.py
@@ def seen():
-    return datetime.now(UTC)
+    return datetime.utcnow()
*** End Patch
"""
IGNORED = UTCNOW.replace("utcnow()", "utcnow()  # rulewheel: ignore")


def test_an_experimental_rule_advises(agent, cli):
    agent.follows(utcnow_rule())

    answer = agent.writes("app.py", UTCNOW)

    assert answer.decision == ""
    assert "Write `datetime.now(UTC)`" in answer.context
    ((verdict,),) = (data.verdicts for data in recorded(cli, "verdicts.recorded"))
    assert verdict.shown_to == "agent"
    assert verdict.findings[0].snippet.strip() == UTCNOW.strip()


def test_every_tool_gets_the_same_denial_and_the_finding_that_check_gives(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"app.py": NOW})
    change = {"old_string": "now(UTC)", "new_string": "utcnow()"}

    answers = [
        agent.writes("app.py", UTCNOW),
        agent.edits("app.py", *change.values()),
        agent.tries("MultiEdit", file_path="app.py", edits=[change]),
        replace(agent, name="codex").tries("apply_patch", command=PATCH),
        replace(agent, name="codex").tries("Bash", command=f"apply_patch <<'E'\n{PATCH}E"),
    ]

    assert {(answer.decision, answer.reason) for answer in answers} == {("deny", answers[0].reason)}
    assert "Line 5" in answers[0].reason
    assert "Write `datetime.now(UTC)`" in answers[0].reason
    (own,) = {finding.id for finding in findings(cli)}
    cli.write({"app.py": UTCNOW})
    cli.run("check", "app.py")
    cli.ok("drain")
    assert [finding["id"] for finding in cli.items("findings")] == [own]


def test_a_patch_is_checked_in_each_file_that_it_adds_or_moves(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"app.py": NOW, "old.py": UTCNOW})
    patch = PATCH.replace("app.py\n", "app.py\n*** Move to: src/moved.py\n").replace(
        "*** End Patch",
        "*** Add File: b.py\n+t = datetime.utcnow()\n*** Update File: old.py\n@@\n+x = 1\n"
        "*** Delete File: c.py\n*** End Patch",
    )

    replace(agent, name="codex").tries("apply_patch", command=patch)

    assert {(f.path, f.line) for f in findings(cli)} == {("src/moved.py", 5), ("b.py", 1)}


def test_only_what_is_new_and_is_code_is_a_finding(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"old.py": UTCNOW})

    agent.edits("old.py", "def seen", "x = 1\n\n\ndef noticed")
    agent.writes("new.py", "# datetime.utcnow()\ntext = 'datetime.utcnow()'\n")
    agent.writes("notes.md", UTCNOW)
    agent.writes("../elsewhere.py", UTCNOW)
    agent.tries("mcp__notes__save", file_path="x.py", content=UTCNOW)

    assert findings(cli) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_checked_however_it_was_saved(agent, cli, encoding):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"app.py": f"# é\n{NOW}".replace("\n", "\r\n").encode(encoding)})

    answer = agent.edits(
        "app.py", "():\n    return datetime.now(UTC)", "():\n    datetime.utcnow()"
    )

    assert "Line 6" in answer.reason


def test_a_command_rule_and_a_phrase_hold_in_files(agent):
    phrase = rule("wording", {"kind": "code", "phrases": [{"text": "e-mail", "fix": "email"}]})
    agent.follows(command_rule(graduated=True), phrase)

    assert "Write `pnpm`" in agent.writes("build.sh", "npm test\n").reason
    assert "Write `email`" in agent.writes("notes.md", "Send an e-mail.\n").context


def test_the_hook_finds_all_that_the_matcher_finds_in_edits_of_real_code(agent, cli):
    rules = [rule(each["id"], {"kind": "code", "rules": [each]}) for each in rule_files()]
    agent.follows(*rules)
    checker, chance = Checker(map(active_check, rules)), random.Random(1)
    lines = inspect.getsource(textwrap).splitlines(keepends=True)[230:420]
    expected = set()
    for number in range(30):
        at, path = chance.randrange(len(lines)), f"file{number}.py"
        versions = ["".join(lines), "".join(lines[:at] + lines[at + chance.randint(1, 9) :])]
        before, after = versions[:: 1 if number % 3 == 0 else -1]
        cli.write({path: before})
        agent.tries("Write", file_path=path, content=after)
        expected |= {each.id_in("shop") for each in checker.find(path, after, before)}

    assert expected
    assert {finding.id for finding in findings(cli)} == expected


def test_taking_an_argument_out_of_a_long_call_is_new(agent, cli):
    shape = {"pattern": "requests.get($$$A)", "not": {"regex": "timeout"}}
    check = {"kind": "code", "rules": [{"language": "python", "rule": shape}]}
    example = {"wrong": "requests.get(a)", "right": "requests.get(a, timeout=3)"}
    agent.follows(rule("timeout", check, graduated=True, examples=[example]))
    cli.write(
        {"a.py": "requests.get(\n    url,\n    a=1,\n    b=2,\n    timeout=3,\n    c=3,\n)\n"}
    )

    assert "requests.get(a, timeout=3)" in agent.edits("a.py", "    timeout=3,\n", "").reason


def test_the_agents_own_suppression_does_not_get_it_past_a_blocking_rule(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"old.py": UTCNOW})

    answers = [agent.writes("new.py", IGNORED), agent.writes("old.py", IGNORED)]

    assert [answer.decision for answer in answers] == ["deny", "deny"]
    assert "Only a person may suppress" in answers[0].reason
    assert [finding.suppressed_by_agent for finding in findings(cli)] == [True, True]


def test_a_persons_suppression_holds_while_the_agent_works_around_it(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"app.py": IGNORED})

    assert agent.edits("app.py", "return ", "return 1, ").decision == ""
    assert findings(cli) == []


@pytest.mark.parametrize("graduated", [False, True])
def test_writing_it_as_asked_is_obedience_and_no_more(agent, cli, graduated):
    agent.follows(utcnow_rule(graduated=graduated))
    agent.writes("app.py", UTCNOW)

    agent.writes("app.py", NOW)
    agent.writes("app.py", NOW + "x = 1\n")

    assert judgements(cli) == ["obeyed"]


def test_keeping_or_only_deleting_the_code_judges_nothing(agent, cli):
    agent.follows(utcnow_rule())
    agent.writes("app.py", UTCNOW)

    agent.writes("app.py", UTCNOW + "x = 1\n")
    agent.writes("app.py", "x = 1\n")

    assert judgements(cli) == []


def test_a_persons_fix_and_a_persons_suppression_each_judge_the_finding(agent, cli):
    agent.follows(utcnow_rule())
    agent.writes("a.py", UTCNOW)
    agent.writes("b.py", UTCNOW)

    cli.write({"a.py": NOW, "b.py": IGNORED})
    agent.hears("Carry on")

    assert judgements(cli) == ["fixed"]
    last = findings(cli)[-1]
    assert (last.path, last.suppressed, last.suppressed_by_agent) == ("b.py", True, False)


def test_a_secret_beside_a_finding_reaches_no_disk(agent, cli):
    key = "ghp_" + "a1B2" * 9
    agent.follows(utcnow_rule(), command_rule())

    agent.writes("app.py", leaky := UTCNOW.replace("return", f"return '{key}',"))
    agent.runs(f"npm login --token {key}")
    agent.stops(f"I used {key}.")
    replace(agent, name="gemini").tries("write_file", file_path="b.py", content=leaky)

    assert len(findings(cli)) == 3
    assert key.encode() not in stored(cli)


def test_a_worktree_has_the_same_rules_and_another_repository_none(agent, cli, repository):
    repository.commit({"README.md": "Shop\n"})
    repository.git("worktree", "add", "../b")
    cli.learn([preference("npm", "pnpm")])
    inside = Agent(cli.within(cli.folder.parent / "b/src"))
    other = Agent(cli.within(Repository(cli.folder.parent / "other").path))

    assert inside.runs("npm test").input == {"command": "pnpm test"}
    assert other.runs("npm test") == {}


def test_a_patch_that_codex_gives_its_shell_is_checked_in_the_folder_it_names(agent):
    agent.follows(utcnow_rule(graduated=True, scope=["web/"]))
    patch = "*** Begin Patch\n*** Add File: a.py\n+x = datetime.utcnow()\n*** End Patch"

    def tried(start):
        command = f"{start}apply_patch <<'EOF'\n{patch}\nEOF\n"
        return replace(agent, name="codex").tries("Bash", command=command).decision

    assert [tried(start) for start in ("cd web && ", "")] == ["deny", ""]


def test_without_a_repository_the_top_is_where_the_agent_started(cli):
    cli.learn(utcnows())
    cli.write({"sub/keep": ""})
    moved = replace(
        cli.within(cli.folder / "sub"), variables={"CLAUDE_PROJECT_DIR": str(cli.folder)}
    )

    assert "change to a.py" in Agent(moved).writes("../a.py", UTCNOW).context


def test_code_that_an_edit_lets_out_of_a_string_far_below_is_new(agent, cli):
    agent.follows(utcnow_rule(graduated=True))
    cli.write({"a.py": 'note = """\na = 1\nb = 2\nc = 3\nseen = datetime.utcnow()\n# """\n'})

    assert "Line 5" in agent.edits("a.py", 'note = """', "note = 0").reason


@pytest.mark.parametrize("path", ["bin/deploy", "a.pyw"])
def test_a_script_is_checked_in_the_language_that_runs_it(agent, path):
    agent.follows(utcnow_rule(graduated=True, scope=["*.py", "!bin/old"]))
    script = f"#!/usr/bin/env python3\n{UTCNOW}"
    assert agent.writes(path, script).decision == "deny"
    assert agent.writes("bin/old", script).decision != "deny"
