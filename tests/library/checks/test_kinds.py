"""What holds for every kind of check, and for one that this release does not know."""

from dataclasses import asdict

import pytest

from rulewheel.checks.kinds.table import KINDS, check_from
from rulewheel.domain.rules import RuleContent
from tests.app.hooks.agents import UTCNOW, Agent, rule, utcnow_rule

CHECKS = [
    {
        "kind": "code",
        "rules": [{"language": "python", "rule": {"pattern": "a()"}, "imports": ["import b"]}],
        "phrases": [{"text": "a", "fix": "b"}],
    },
    {"kind": "command", "command": "npm", "rewrite": "pnpm"},
    {"kind": "guidance"},
]


@pytest.mark.parametrize("written", CHECKS, ids=lambda check: check["kind"])
def test_the_hook_reads_a_check_as_the_commands_do(written):
    validated = RuleContent.model_validate({"statement": "No.", "check": written}).check
    assert check_from(written) == check_from(asdict(validated)) == validated
    assert validated.kind in KINDS


def test_an_unknown_kind_is_named_and_never_taken_for_guidance(cli):
    agent = Agent(cli)
    agent.follows(rule("later", {"kind": "spell"}), utcnow_rule(graduated=True))
    refusal = cli.run("check")
    assert (refusal.code, "or a newer Rulewheel" in refusal.stderr) == (1, True)
    assert agent.writes("a.py", UTCNOW).decision == "deny"
    (errors,) = cli.home.rglob("errors.jsonl")
    assert "'spell' is no kind of check" in errors.read_text()


def test_a_check_file_may_hold_any_kind(cli):
    cli.write({"check.yaml": "kind: command\ncommand: npm\nrewrite: pnpm\n"})
    added = cli.ok("rules", "add", "Use pnpm.", "--check-file", "check.yaml", "--json").json
    assert added["check"] == CHECKS[1]
