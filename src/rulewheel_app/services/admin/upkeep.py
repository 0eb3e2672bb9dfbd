"""What an operator runs now and then: the sweep and the digest."""

from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.digest import digest


def sweep_now(workspace: Workspace) -> int:
    """Returns how many clusters were merged."""
    from rulewheel_streams.jobs.sweep import sweep

    return sweep(workspace.deployment.context, workspace.project)


def digest_of(workspace: Workspace) -> str:
    with workspace.reading() as state:
        return digest(state)


def known_projects(deployment: Deployment) -> list[str]:
    return list(deployment.store.projects())
