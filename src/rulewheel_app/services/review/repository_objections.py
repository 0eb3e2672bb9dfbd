"""What the project's repository says against a check or a scope."""

from collections.abc import Iterable
from textwrap import shorten

from rulewheel.checks.scope import in_scope
from rulewheel.domain.proposals import AnalysisType, Origin, Proposal
from rulewheel.domain.rules import RuleContent
from rulewheel.errors import RulewheelError
from rulewheel.events.inputs import Changes
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.learning.validity import with_changes
from rulewheel_app.checking.repository_trial import RepositoryTrial
from rulewheel_app.services.workspace import Workspace


def repository_of(workspace: Workspace) -> RepositoryTrial | None:
    return RepositoryTrial.of(workspace.deployment.settings, workspace.folder, workspace.project)


def objection_to(proposal: Proposal, trial: Trial | None) -> str | None:
    """A worker drafts with no repository at hand. A check or scope that a person chose stands."""
    draft = proposal.draft
    is_learned = (
        proposal.origin is Origin.CORRECTIONS
        and draft.analysis_type is AnalysisType.NEW_RULE
        and not {"check", "scope"}.intersection(proposal.edited_fields)
        and any(example.path for example in draft.content.examples)
    )
    if not (is_learned and trial and trial.refutes(draft.content.check, draft.backtest)):
        return None
    return (
        "its check flags most of the code that people accepted here. "
        "Edit the proposal to narrow its check or its scope, or to drop the check"
    )


def require_reach(
    workspace: Workspace, content: RuleContent, changes: Changes, evidence: Iterable[str | None]
) -> None:
    """A scope that holds neither the evidence nor any file here is a slip."""
    if changes.scope is None:
        return
    scope = with_changes(content, changes.given()).scope
    paths = [path for path in evidence if path]
    if not paths or any(in_scope(scope, path) for path in paths):
        return
    if (repository := repository_of(workspace)) and not repository.has_file_in(scope):
        raise RulewheelError(
            f"the scope `{shorten(' '.join(scope), 200)}` holds no file of this repository, "
            f"and none of the corrections, such as {paths[0]}"
        )
