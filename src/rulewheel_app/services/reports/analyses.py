"""The analysts' questions, answered from the state as it is now."""

from rulewheel.domain.graph import SharedLesson
from rulewheel.measures.figures import RuleFigures, Week, by_week_and_team
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.jobs.rule_figures import figures_of


def rule_figures(workspace: Workspace) -> list[RuleFigures]:
    with workspace.reading() as state:
        return figures_of(state, workspace.deployment.clock())


def weekly_corrections(workspace: Workspace) -> list[Week]:
    with workspace.reading() as state:
        return by_week_and_team(state.corrections.times_and_teams())


def shared_lessons(workspace: Workspace) -> list[SharedLesson]:
    """Of every project, so it is only for someone who may read the whole database."""
    from rulewheel_streams.jobs.shared_lessons import SharedLessons  # numpy is slow to load

    context, settings = workspace.deployment.context, workspace.deployment.settings
    embedder = context.embedder
    # A cluster has one embedder for all. Elsewhere a hosted one was chosen for this project alone.
    if ":" in settings.embedder and not settings.kafka_servers:
        context.notify("Other projects' rules are not sent to this project's hosted embedder.")
        embedder = None
    return SharedLessons(context.store, embedder, context.notify).find()
