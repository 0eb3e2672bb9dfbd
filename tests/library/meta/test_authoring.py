import json
import re
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pytest

from rulewheel import RulewheelError
from rulewheel.meta import MetaRule, RuleRegistry, RuleVerdict
from tests.library.meta.steps import configure, fail_tool, guidance, step, verdicts

GUIDE = (Path(__file__).parents[3] / "docs/guides/meta-rules.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guides_first_commands_print_what_it_shows(cli):
    lines = blocks("console")[0].splitlines(keepends=True)
    results = [cli.ok(*line.split()[2:]) for line in lines if line.startswith("$")]
    printed = [result.stdout + result.stderr for result in results]
    assert "".join(printed) == "".join(line for line in lines if not line.startswith("$"))
    cli.write({"rulewheel.yaml": blocks("yaml")[0]})
    assert [one["severity"] for one in step(cli)["verdicts"]] == ["fail", "pass", "pass"]


def test_the_guides_rule_proposes_from_any_folder(cli):
    cli.write({"team_rules.py": blocks("python")[0], "rulewheel.yaml": blocks("yaml")[1]})
    cli.ok("trust")
    fail_tool(cli, 3, "pytest -q")
    ran = step(cli.within(cli.folder / "src"))
    assert verdicts(ran)["flaky_tests"]["details"] == {"count": 3}
    assert cli.only("proposals")["statement"] == "Run the one failing test before the whole suite."
    fail_tool(cli, 1, "pytest -q")
    assert step(cli)["proposals"] == []  # though its rationale has changed


def test_the_guides_test_passes(cli):
    cli.write(dict(zip(("team_rules.py", "test_rules.py"), blocks("python"), strict=True)))
    environment = cli.environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q"]
    ran = subprocess.run(command, cwd=cli.folder, env=environment, capture_output=True, text=True)
    assert "1 passed" in ran.stdout, ran.stdout


def test_the_guides_entry_point_is_found_by_name(cli, tmp_path, monkeypatch):
    ((group, points),) = tomllib.loads(blocks("toml")[0])["project"]["entry-points"].items()
    site = cli.within(tmp_path / "site")
    entries = "".join(f"{name} = {target}\n" for name, target in points.items())
    site.write(
        {
            "team_rules.py": blocks("python")[0],
            "team-1.dist-info/METADATA": "Name: team\nVersion: 1\n",
            "team-1.dist-info/entry_points.txt": f"[{group}]\n{entries}",
        }
    )
    monkeypatch.syspath_prepend(site.folder)
    monkeypatch.setenv("PYTHONPATH", str(site.folder))
    configure(cli, "flaky_test")
    assert "did you mean flaky_tests?" in cli.run("meta", "run").stderr
    configure(cli, "flaky_tests")
    assert verdicts(step(cli))["flaky_tests"]["reason"] == "no_observations"


OWN_FAIL_RATE = """
from __future__ import annotations
from dataclasses import dataclass
from rulewheel.meta import MetaLoopContext, RuleVerdict, registry

@registry.register
@dataclass
class OwnFailRate:
    name = "high_fail_rate"
    limit: float = 0.3

    async def evaluate(self, context: MetaLoopContext) -> RuleVerdict:
        outcomes = [one.outcome for one in await context.recent_task_outcomes(minutes=60)]
        ratio = outcomes.count("failed") / len(outcomes)
        details = {"ratio": ratio, "rules": len(await context.rule_standings())}
        verdict = RuleVerdict.fail if ratio > self.limit else RuleVerdict.pass_
        return verdict(rule=self.name, details=details)
"""


def test_a_rule_of_ones_own_can_stand_in_for_a_built_in_one(cli):
    guidance(cli)
    for outcome in ["failed"] * 6 + ["succeeded"] * 4:
        cli.ok("record", "task", outcome, "--no-wait")
    cli.write({"own.py": OWN_FAIL_RATE})
    configure(cli, {"name": "high_fail_rate", "import": "own", "params": {"limit": 0.5}})
    (verdict,) = step(cli)["verdicts"]
    assert (verdict["severity"], verdict["details"]) == ("fail", {"ratio": 0.6, "rules": 1})


def reporting(details):
    class Reports(MetaRule):
        name = "reports"

        async def evaluate(self, context):
            return RuleVerdict.warn(details=details)

    return Reports


def test_details_become_plain_json(run_meta_rule):
    @dataclass
    class Point:
        x: int

    odd = {1: {2, 1}, "nan": float("nan"), "on": date(2030, 1, 2), "at": Point(3), "s": "\ud800"}
    plain = {"1": [1, 2], "nan": "nan", "on": "2030-01-02", "at": {"x": 3}, "s": "?"}
    assert run_meta_rule(reporting(odd)).details == plain


def test_details_are_redacted_and_bounded(run_meta_rule):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    details = {"password": "hunter2-x9Qz", "log": "x " * 245 + token, token: 10**5000}
    details |= {"self": details, "rows": [["y" * 10_000] * 1000] * 1000}
    written = json.dumps(run_meta_rule(reporting(details)).details)
    assert "hunter2" not in written
    assert "ghp_" not in written
    assert len(written) < 12_000


def test_parameters_written_as_text_get_their_types():
    class Tuned:
        name = "tuned"

        def __init__(self, count: int, tags: tuple[str, ...], rate=0.5, label="x", on=False):
            self.values = count, tags, rate, label, on

        async def evaluate(self, context): ...

    registry = RuleRegistry([Tuned, reporting({})])
    rule = registry.create("tuned", count="3", tags=["1"], rate="0.25", label="007", on="yes")
    assert rule.values == (3, ("1",), 0.25, "007", True)
    with pytest.raises(RulewheelError, match="needs the parameter count"):
        registry.create("tuned")
    with pytest.raises(RulewheelError, match="no parameter 'count'"):
        registry.create("reports", count="3")
    with pytest.raises(RulewheelError, match="already named reports"):
        registry.register(reporting({}))
