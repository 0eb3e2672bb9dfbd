"""Reading merged pull requests: one, or a repository's history from where the last import ended."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from rulewheel.errors import BadInputError, RulewheelError
from rulewheel.events.envelope import Topic
from rulewheel.language.detector.score import detect
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.capture.signal_weights import signal_weights
from rulewheel_app.services.checking.infer_judgements import Past, observe_merge, open_files
from rulewheel_app.services.sync.rules_in_force import active_checks
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.github.api_shapes import Pull
from rulewheel_app.sources.github.client import GitHubClient, MissingError
from rulewheel_app.sources.github.pull_request_corrections import MergedPull
from rulewheel_app.sources.github.remote import Remote
from rulewheel_app.sources.rows import BadRow
from rulewheel_projections.sql.bookmarks import Bookmarks

# Work is evaluated before its first commit, but not long before.
_HEAD_START = timedelta(days=7)


@dataclass(frozen=True)
class Wanted:
    """`limit` counts only those that have yet to be read. `numbers` are read even if they were."""

    since: datetime | None = None
    limit: int | None = None
    numbers: Sequence[int] = ()


@dataclass
class PullCounts:
    read: int = 0
    earlier: int = 0
    more: bool = False


def import_pulls(
    workspace: Workspace,
    client: GitHubClient,
    repository: str,
    wanted: Wanted,
    capture: Capture,
    advance: Callable[[int, int], None],
) -> PullCounts:
    remote, reading, waiting = Remote(client, repository), PullCounts(), {}
    await_evaluations(workspace)
    done = _bookmarks(workspace).all()
    for number in wanted.numbers:
        waiting[number] = remote.pull(number)
        if waiting[number].merged_at is None:
            raise RulewheelError(f"{repository}#{number} has not been merged")
    for pull in () if wanted.numbers else remote.merged_pulls(wanted.since):
        if pull.reference in done:
            reading.earlier += 1
        elif len(waiting) == wanted.limit:
            reading.more = True
            break
        else:
            waiting[pull.number] = pull
    for pull in reversed(waiting.values()):
        try:
            read_pull(workspace, client, pull, capture)
        except (MissingError, BadInputError) as error:  # one of them must not hold up the rest
            capture.add(BadRow(pull.reference, str(error), pull.title))
            capture.flush()
        else:
            reading.read += 1
        advance(reading.read, len(waiting))
    return reading


def read_pull(workspace: Workspace, client: GitHubClient, pull: Pull, capture: Capture) -> None:
    """When it returns, what the merge corrects and judges is durable. Safe to repeat."""
    marks = workspace.deployment.settings.agents
    merged = MergedPull(Remote(client, pull.repository), pull, marks)
    if merged.versions and pull.merged_at:
        commits = {sha for version in merged.versions for sha in (version.commit, version.base)}
        begun = min([pull.created_at, *(v.at for v in merged.versions if v.at.year > 1970)])
        names = pull.short_name, pull.repository
        with workspace.reading() as state:
            span = begun - _HEAD_START, pull.merged_at
            candidates = state.changes.around(names, pull.number, commits, span)
            weights, checks = signal_weights(state), active_checks(state)
        evaluations = merged.own_evaluations(candidates)
        for row in merged.corrections(evaluations, partial(detect, weights=weights)):
            capture.add(row)
        capture.flush()
        # A finding bears the name of the folder that was checked, which a clone may have changed.
        repos = {*names, *(evaluation.change.repo for evaluation in evaluations)}
        for repo in repos if checks else ():
            files = open_files(workspace, repo, merged.files, checks)
            texts = merged.merged_texts([file.path for file in files])
            observe_merge(workspace, files, texts, Past(texts=merged.earlier_texts), pull.merged_at)
    _bookmarks(workspace).put({pull.reference: ""})


def await_evaluations(workspace: Workspace) -> None:
    """Until all that was reported so far is applied, since no order holds between partitions."""
    workspace.settle_all(topics=[Topic.VERDICTS])


def _bookmarks(workspace: Workspace) -> Bookmarks:
    marks = sorted(workspace.deployment.settings.agents)
    return workspace.bookmarks("pull requests", marks)
