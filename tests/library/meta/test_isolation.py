from tests.library.meta.steps import configure, past, step, verdicts

RULES = """
import asyncio, os, re, sys, time
from rulewheel.meta import CommandCheck, NewRule, Retirement, RuleVerdict, registry

def rule(evaluate):
    return registry.register(type("Rule", (), {"name": evaluate.__name__, "evaluate": evaluate}))

@rule
async def raises(self, context):
    raise KeyError("ghp_" + "a1B2c3D4e5F6" * 3)

@rule
async def exits(self, context):
    sys.exit(0)

@rule
async def dies(self, context):
    os._exit(0)

@rule
async def returns_true(self, context):
    return True

@rule
async def retires_nothing(self, context):
    return RuleVerdict.pass_(proposal=Retirement(rule_id="absent"))

@rule
async def holds_the_interpreter(self, context):
    re.match(r"(a+)+$", "a" * 99 + "b")

@rule
async def ignores_cancellation(self, context):
    while True:
        try:
            await asyncio.sleep(99)
        except BaseException:
            pass

@rule
async def chatters(self, context):
    print("noise", sys.stdin.read(), flush=True)
    asyncio.get_running_loop().run_in_executor(None, time.sleep, 999)
    check = CommandCheck("npm", "bun")
    proposals = [NewRule(statement=f"Use bun {n}.", check=check) for n in range(12)]
    return RuleVerdict.pass_(rule="another name", proposals=proposals)
"""


def own(name, **setting):
    return {"name": name, "import": "odd_rules", **setting}


def recorded(cli):
    """By the schedule, which loads each rule only once."""
    cli.ok("drain")
    return past(cli)["items"][0]


def test_a_broken_rule_fails_and_the_others_go_on(cli):
    errors = {
        "raises": "KeyError: 'REDACTED' (odd_rules.py:10)",
        "exits": "SystemExit: 0 (odd_rules.py:14)",
        "dies": "its process ended with code 0",
        "returns_true": "it returned bool, not a RuleVerdict",
        "retires_nothing": "its proposal cannot be used: there is no rule absent",
        "chatters": None,
    }
    cli.write({"odd_rules.py": RULES})
    configure(cli, *map(own, errors), enabled=True, timeout_seconds=120)
    ran = recorded(cli)
    assert {name: one["error"] for name, one in verdicts(ran).items()} == errors
    assert [one["severity"] for one in ran["verdicts"]] == ["fail"] * 5 + ["pass"]
    assert len(ran["proposals"]) == 10
    configure(cli, own("chatters"), timeout_seconds=120)
    assert len(step(cli)["proposals"]) == 2


def test_a_rule_that_hangs_is_ended_and_blocks_if_it_is_meant_to(cli):
    cli.write({"odd_rules.py": RULES})
    rules = own("holds_the_interpreter", severity="fail"), own("ignores_cancellation")
    configure(cli, *rules, enabled=True, timeout_seconds=0.3)
    ran = recorded(cli)
    errors = {one["error"] for one in ran["verdicts"]}
    assert errors == {"timed out: it gave no verdict within 0.3 s"}
    assert ran["blocked_by"] == ["holds_the_interpreter"]


def test_neither_reading_nor_replay_runs_a_rule(cli):
    code = "open('imported', 'w')\nfrom rulewheel.meta.agent_rules import HighFailRate"
    cli.write({"odd_rules.py": code})
    configure(cli, {"name": "again", "import": "odd_rules:HighFailRate"}, enabled=True)
    ran = recorded(cli)
    (cli.folder / "imported").unlink()
    for command in ("meta rules", "meta steps", "rules list", "digest", "export", "rebuild"):
        cli.ok(*command.split())
    assert past(cli)["items"] == [ran]
    assert "meta.rule.skipped" in cli.ok("export").stdout
    assert not (cli.folder / "imported").exists()
