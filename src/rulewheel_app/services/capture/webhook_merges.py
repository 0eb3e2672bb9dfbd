"""Reading the merges that the webhook reported. It holds no project's lock."""

import secrets
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

import structlog

from rulewheel.domain.worker_roles import Role
from rulewheel.errors import OutageError, WrongCallError, cause_of
from rulewheel.events.dead_letter import dead_letter
from rulewheel.events.envelope import Event, Topic
from rulewheel.events.pull_requests import PullRequestMerged, PullRequestRead
from rulewheel.events.wire import encode
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.capture.import_pull_requests import await_evaluations, read_pull
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.github.client import GitHubClient, RateLimitedError
from rulewheel_app.sources.github.remote import Remote
from rulewheel_app.sources.github.token_choice import token_for
from rulewheel_app.sources.github.webhook import SOURCE, is_genuine, merge_id
from rulewheel_projections.sql.state.pull_requests import Merge, waiting_merges
from rulewheel_streams.metrics import RETRIES

_FIRST_PAUSE, _LONGEST_PAUSE = 1, 3600
# They span half a minute, since GitHub may answer 404 for what is only just there.
_REFUSALS = 6
_NOT_GENUINE = (
    "this merge did not come through the webhook with the present secret: "
    "if it is real, run `rulewheel import github`"
)
_log = structlog.get_logger()


@dataclass
class _Wait:
    pause: float = 0
    until: float = 0
    refusals: int = 0


class MergeReader:
    """A merge that fails waits ever longer, while the others go on.

    An outage is waited out. After any other failure that lasts, the merge is a dead letter.
    """

    def __init__(self, deployment: Deployment, timer: Callable[[], float] = time.monotonic) -> None:
        self._deployment = deployment
        self._timer = timer
        self._token = token_for(deployment.settings, Path.cwd())
        self._waits: dict[Merge, _Wait] = {}
        self._limited_until = 0.0

    def one_pass(self) -> bool:
        """Whether it was done with any."""
        database, worked = self._deployment.database, False
        self._waits = {one: self._waits.get(one, _Wait()) for one in waiting_merges(database)}
        for merge, wait in self._waits.items():
            if self._timer() >= max(self._limited_until, wait.until):
                alone, lock = database.is_sqlite, f"merge {merge.id}"
                with nullcontext(True) if alone else database.turn(lock, wait=False) as mine:
                    worked |= mine and self._attempt(merge, wait)
        return worked

    def _attempt(self, merge: Merge, wait: _Wait) -> bool:
        try:
            self._take(merge, wait)
        except Exception as error:  # noqa: BLE001 - it still waits, and the log has the cause
            wait.pause = min(2 * wait.pause or _FIRST_PAUSE, _LONGEST_PAUSE)
            if isinstance(error, RateLimitedError):  # the limit is the token's, so all must wait
                wait.pause = max(wait.pause, error.seconds)
                self._limited_until = self._timer() + wait.pause
            wait.until = self._timer() + wait.pause
            RETRIES.labels(Role.GITHUB).inc()
            _log.warning(
                "merge_waits", merge=merge.name, cause=cause_of(error), retry_in=wait.pause
            )
            return False
        return True

    def _take(self, merge: Merge, wait: _Wait) -> None:
        deployment = self._deployment
        if not (secret := deployment.settings.github_webhook_secret):
            raise WrongCallError("a worker needs the server's github_webhook_secret")
        workspace = Workspace(deployment, merge.project, SOURCE)
        await_evaluations(workspace)
        if merge not in waiting_merges(deployment.database):
            return  # another worker has read it, or the topics are being replayed
        merged = PullRequestMerged(repository=merge.repository, number=merge.number)
        if not is_genuine(secret, merge.project, merged, merge.id):
            self._set_aside(merge, _NOT_GENUINE, None)
        elif cause := self._read(workspace, merge, wait):
            id_ = merge_id(secret, merge.project, merged, secrets.token_hex(8))
            again = Event(id_, merge.project, deployment.clock(), merged, SOURCE)
            self._set_aside(merge, cause, encode(again).decode())
        data = PullRequestRead(**dict(merged), merge_id=merge.id)
        # At random: a producer who could foresee it could take it, and keep the merge waiting.
        id_ = secrets.token_hex(16)
        deployment.append([Event(id_, merge.project, deployment.clock(), data, SOURCE)])
        deployment.settle(merge.project, topics=[Topic.VERDICTS])

    def _read(self, workspace: Workspace, merge: Merge, wait: _Wait) -> str | None:
        """Returns why it was given up, if it was."""
        capture = Capture(workspace, SOURCE, lambda _: None, strict_ids=False)
        try:
            url = self._deployment.settings.github_api_url
            with closing(GitHubClient(url, self._token, _give_way)) as client:
                pull = Remote(client, merge.repository).pull(merge.number)
                read_pull(workspace, client, pull, capture)
        except Exception as error:
            wait.refusals += not isinstance(error, OutageError)
            if isinstance(error, OutageError) or wait.refusals < _REFUSALS:
                raise
            return cause_of(error)
        return None

    def _set_aside(self, merge: Merge, cause: str, event: str | None) -> None:
        now = self._deployment.clock()
        letter = dead_letter(merge.project, merge.name, cause, "", now, event)
        self._deployment.dead_letters.add([letter])
        _log.warning("merge_set_aside", merge=merge.name, cause=letter.reason)


def _give_way(error: OutageError, _seconds: float) -> None:
    """In place of a wait, which would hold up the other merges."""
    raise error
