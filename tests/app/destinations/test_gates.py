import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.app.destinations.team import code_check

ROOT = Path(__file__).parents[3]
CHECK = code_check("python", {"pattern": "eval($A)"})


@pytest.fixture
def clone(mine, tmp_path):
    mine.inherit(
        {
            "statement": "No eval.",
            "check": CHECK,
            "shadow": False,
            "blocks": True,
            "maturity": "stable",
        }
    )
    mine.cli.write({"old.py": "eval(old)\n"})
    mine.cli.ok("sync")
    return mine.clone(tmp_path / "ci")


def test_the_pre_commit_hooks_stop_only_a_new_mistake(clone):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())

    def codes():
        given = {"pre-commit": [], "commit-msg": [".git/COMMIT_EDITMSG"]}
        calls = (hook["entry"].split()[1:] + given[hook["stages"][0]] for hook in hooks)
        return [clone.cli.run(*call).code for call in calls]

    clone.cli.write({".git/COMMIT_EDITMSG": "Add a file\n"})
    assert codes() == [0, 0, 0]
    clone.repository.stage({"new.py": "eval(new)\n", "AGENTS.md": "Emptied.\n"})
    assert codes() == [1, 1, 1]


def test_the_workflows_commands_fail_a_pull_request_and_leave_its_findings(clone, tmp_path):
    workflow = yaml.safe_load((ROOT / "deploy/github-actions.yml").read_text())
    scripts = [step.get("run", "") for step in workflow["jobs"]["rules"]["steps"]]
    clone.repository.commit({"new.py": "eval(new)\n"})
    variables = {"GITHUB_BASE_REF": "main", "RUNNER_TEMP": str(tmp_path)}
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"shell": True, "cwd": clone.top, "env": clone.cli.environment | variables}
    ours = [script for script in scripts if script.startswith("rulewheel")]
    assert [subprocess.run(script, **options).returncode for script in ours] == [0, 1]
    (result,) = json.loads((tmp_path / "rulewheel.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "new.py"
