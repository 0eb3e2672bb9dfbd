"""How far each stage of the pipeline is behind."""

from rulewheel.errors import OutageError
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.followers import Follower
from rulewheel_projections.sql.state.pull_requests import waiting_merges


def lags_of(workspace: Workspace) -> dict[str, int | None]:
    """In events for the log, which all projects share, in merges, and else in steps.

    None is an outage.
    """
    deployment = workspace.deployment
    try:
        unapplied = deployment.log.unapplied()
    except OutageError:
        unapplied = None
    with workspace.reading() as state:
        last = state.steps.last()
    waiting = sum(one.project == workspace.project for one in waiting_merges(deployment.database))
    merges = {"merges": waiting} if waiting or deployment.settings.github_webhook_secret else {}
    return {"log": unapplied, **merges} | {
        name: max(0, last - Follower(deployment.database, name).reached(workspace.project))
        for name in deployment.followers
    }
