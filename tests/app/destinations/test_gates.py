import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.app.destinations.team import code_check
from tests.support.repository import Repository
from tests.system.real_agents import programs

ROOT = Path(__file__).parents[3]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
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


def test_the_real_pre_commit_runs_the_shipped_hooks_which_stop_only_a_new_mistake(clone, tmp_path):
    """With the Rulewheel that is under test, in place of one that pre-commit would install."""
    shipped, source = (ROOT / ".pre-commit-hooks.yaml").read_text(), Repository(tmp_path / "source")
    source.commit({".pre-commit-hooks.yaml": shipped})
    hooks = [{"id": hook["id"], "language": "system"} for hook in yaml.safe_load(shipped)]
    rev = source.git("rev-parse", "HEAD").strip()
    config = json.dumps({"repos": [{"repo": str(source.path), "rev": rev, "hooks": hooks}]})
    variables = {"PATH": PATH, "PRE_COMMIT_HOME": str(tmp_path / "cache")}

    def results(*options):
        command = [sys.executable, "-m", "pre_commit", "run", *options]
        environment = clone.cli.environment | variables
        done = subprocess.run(command, cwd=clone.top, env=environment, capture_output=True)
        return re.findall(r"\.(Passed|Failed)\n", done.stdout.decode())

    clone.cli.write({".git/COMMIT_EDITMSG": "Add a file\n"})
    clone.repository.stage({".pre-commit-config.yaml": config, "old.py": "eval(old)\nnew = 1\n"})
    assert results() == ["Passed", "Passed"]
    clone.repository.stage({"new.py": "eval(new)\n", "AGENTS.md": "Emptied.\n"})
    assert results() == ["Failed", "Failed"]
    message = ["--hook-stage=commit-msg", "--commit-msg-filename=.git/COMMIT_EDITMSG"]
    assert results(*message) == ["Failed"]


def test_actionlint_passes_the_workflow_which_may_upload_from_a_private_repository():
    file = ROOT / "deploy/github-actions.yml"

    done = subprocess.run([programs.actionlint(), file], capture_output=True, text=True)

    assert (done.returncode, done.stdout + done.stderr) == (0, "")
    assert yaml.safe_load(file.read_text())["permissions"]["actions"] == "read"
    assert "upload-sarif@v4" in file.read_text()


def test_the_workflows_commands_fail_a_pull_request_and_leave_its_findings(clone, tmp_path):
    workflow = yaml.safe_load((ROOT / "deploy/github-actions.yml").read_text())
    scripts = [step.get("run", "") for step in workflow["jobs"]["rules"]["steps"]]
    clone.repository.commit({"new.py": "eval(new)\n"})
    variables = {"GITHUB_BASE_REF": "main", "RUNNER_TEMP": str(tmp_path)}
    variables["PATH"] = PATH
    options = {"shell": True, "cwd": clone.top, "env": clone.cli.environment | variables}
    ours = [script for script in scripts if script.startswith("rulewheel")]
    assert [subprocess.run(script, **options).returncode for script in ours] == [0, 1]
    (result,) = json.loads((tmp_path / "rulewheel.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "new.py"
