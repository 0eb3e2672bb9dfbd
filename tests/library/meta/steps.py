"""Short ways to configure the meta-loop and to read a step."""

import json

from tests.support.cli import Cli


def configure(cli: Cli, *rules, **settings) -> None:
    cli.write({"rulewheel.yaml": json.dumps({"meta_loop": {"rules": rules, **settings}})})
    cli.run("trust")


def step(cli: Cli, code=0):
    result = cli.run("meta", "run", "--json")
    assert result.code == code, result.stderr
    return result.json


def verdicts(ran):
    return {verdict["rule"]: verdict for verdict in ran["verdicts"]}


def past(cli: Cli):
    return cli.ok("meta", "steps", "--json").json


def fail_tool(cli: Cli, times, call="make") -> None:
    for _ in range(times):
        cli.ok("record", "tool-failure", "Bash", "--call", call, "--no-wait")


def guidance(cli: Cli, statement="Keep functions short.") -> str:
    cli.ok("rules", "add", statement)
    return cli.approve(cli.only("proposals")["id"])
