"""The rules on conduct that a person has set aside."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rulewheel.checks.findings import ActiveCheck
from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel.ids import id_among
from rulewheel_app.agents.shell_detection import agent_here
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.local.pauses import Pauses
from rulewheel_app.local.place import Place
from rulewheel_app.services.workspace import Workspace


def paused_rules(
    workspace: Workspace, folder: Path | None, checks: Iterable[ActiveCheck]
) -> dict[str, str]:
    """By id, with the reason as a clause. A pause for a turn is left for that turn to end."""
    if folder is None:
        return {}
    deployment = workspace.deployment
    place = Place.around(str(folder), hook_home(deployment.settings.home, folder))
    pauses = Pauses(place, deployment.clock().timestamp())
    return {check.id: "it is paused" for check in checks if pauses.until(check.id)}


def allowed_rules(
    workspace: Workspace, prefixes: Sequence[str], checks: Sequence[ActiveCheck]
) -> dict[str, str]:
    """Those that `--allow` names."""
    if prefixes and agent_here():
        raise RulewheelError("only a person can let a change past a rule. Ask them to commit it.")
    by_id = {check.id: check for check in checks}
    ids = [id_among(by_id, prefix, "rule", workspace.project) for prefix in prefixes]
    if other := next((id_ for id_ in ids if by_id[id_].check.conduct() is None), None):
        raise WrongCallError(
            f"rule {other} is not about conduct. Use a `rulewheel: ignore` comment"
        )
    return dict.fromkeys(ids, "--allow lets this change past it")
