"""Recording the diff that `check` saw, so that a merge can be compared with it."""

import os
from pathlib import Path

from rulewheel.events.verdicts import ChangeEvaluated
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.checking.checked_diff import pull_request_number, seen_change
from rulewheel_app.services.checking.record_verdicts import report
from rulewheel_app.services.workspace import Workspace


def record_change(
    workspace: Workspace,
    evaluation_id: str,
    repo: str | None,
    folder: Path,
    base: str | None,
    staged: bool,
) -> None:
    change = ChangeEvaluated(
        evaluation_id=evaluation_id,
        repo=repo,
        pr_number=pull_request_number(os.environ),
        agent=agent_here(),
        **seen_change(folder, base, staged),
    )
    report(workspace, [change])
