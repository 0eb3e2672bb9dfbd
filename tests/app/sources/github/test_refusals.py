import json
from itertools import count

import pytest
import structlog
from pydantic import SecretStr

from rulewheel_app.services.admin import dead_letters
from rulewheel_app.services.capture.webhook_merges import MergeReader
from rulewheel_app.services.reports.overview import lags_of
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.github.webhook import merge_in
from tests.app.sources.github.hub import NAME, TOKEN
from tests.app.sources.github.pulls import SECRET, corrected_pull
from tests.support.pipeline import PROJECT, pipelines


@pytest.fixture
def workspace(tmp_path, hub):
    """One merge waits in it."""
    github = {"github_api_url": hub.url, "github_token": TOKEN, "github_webhook_secret": SECRET}
    with structlog.testing.capture_logs(), pipelines(tmp_path) as open_one:
        pipeline, body = open_one(**github), json.dumps(corrected_pull(hub)).encode()
        pipeline.send(merge_in(body, SecretStr(SECRET), PROJECT))
        yield Workspace(pipeline, PROJECT, "maintainer")


def after_tries(workspace, tries):
    """How many merges wait, and the dead letters."""
    reader = MergeReader(workspace.deployment, count(step=10_000).__next__)
    for _ in range(tries):
        reader.one_pass()
    return lags_of(workspace)["merges"], dead_letters.chosen_letters(workspace, ())


def test_a_merge_that_github_keeps_refusing_is_a_dead_letter_that_can_be_retried(workspace, hub):
    hub.broken["pulls/1"] = 403, {}, {"message": "Resource protected by SAML enforcement."}
    assert after_tries(workspace, 5) == (1, [])
    waiting, (letter,) = after_tries(workspace, 6)
    assert (waiting, letter.origin, "SAML" in letter.reason) == (0, f"{NAME}#1", True)
    hub.broken.clear()
    dead_letters.retry(workspace, [letter])
    assert after_tries(workspace, 1) == (0, [])
    assert len(workspace.deployment.corrections()) == 1


@pytest.mark.parametrize(
    ("part", "reply"),
    [
        ("pulls/1", (502, {}, {})),
        ("graphql", (200, {}, {"errors": [{"message": "Something went wrong while executing"}]})),
    ],
)
def test_an_outage_is_never_given_up_and_shows_as_lag(workspace, hub, part, reply):
    hub.broken[part] = reply
    assert after_tries(workspace, 7) == (1, [])
