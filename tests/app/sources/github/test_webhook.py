import json
from urllib.parse import urlencode

import pytest
import structlog

from tests.app.http.api import bearer, event, in_process, in_thread
from tests.app.sources.github.hub import NAME, TOKEN, secondary_limit
from tests.app.sources.github.pulls import FIX, SECRET, changed, corrected_pull, deliver, events
from tests.support.cluster import cluster, eventually


@pytest.fixture(autouse=True)
def logs():
    with structlog.testing.capture_logs() as captured:
        yield captured


@pytest.fixture
def serve(cli, hub):
    def server(**changes):
        settings = {"github_token": TOKEN, "github_webhook_secret": SECRET} | changes
        return in_thread(cli.home, github_api_url=hub.url, **settings)

    return server


@pytest.fixture
def own(cli):
    """The server's project."""
    return cli.using(project="default")


def read(cli, count=1):
    eventually(lambda: len(events(cli, "pull-request.read")) == count)
    return events(cli)


def test_a_merge_is_read_once_however_it_arrives(own, hub, serve):
    payload = corrected_pull(hub)
    with serve() as api:
        assert deliver(api, payload).json() == {"status": "accepted"}
        (correction,) = read(own)
        assert (changed(correction["data"]), correction["source"]) == (FIX, "rulewheel/github")
        digest, asked = own.digest(), len(hub.requests)
        assert deliver(api, urlencode({"payload": json.dumps(payload)}).encode()).status_code == 202
        own.ok("rebuild")
        assert len(hub.requests) == asked
    again = own.ok("import", "github", NAME, "--pr", "1", "--json").json
    assert (again["added"], again["known"], own.digest()) == (0, 1, digest)
    assert len(events(own, "pull-request.merged")) == 1


def test_only_a_signed_delivery_gets_in_and_it_needs_no_token(own, hub, serve):
    payload = corrected_pull(hub)
    documented = "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
    with serve() as api:
        token = bearer(own, "ci", "maintainer")
        assert api.post("github/webhook", json=payload, headers=token).status_code == 401
        assert deliver(api, payload, secret="another").status_code == 401
        odd = {"X-Hub-Signature-256": "sha256=é".encode()}
        assert api.post("github/webhook", json=payload, headers=odd).status_code == 401
        headers = {"X-Hub-Signature-256": documented, "Host": "rulewheel.example.com"}
        greeting = api.post("github/webhook", content=b"Hello, World!", headers=headers)
        assert greeting.json() == {"status": "ignored"}
    with serve(github_webhook_secret=None) as api:
        assert deliver(api, payload, secret="").status_code == 403
    assert (events(own, "pull-request.merged"), hub.requests) == ([], [])


def test_what_is_no_merge_is_ignored_and_what_is_malformed_is_refused(hub, serve):
    payload = corrected_pull(hub)
    closed = payload | {"pull_request": payload["pull_request"] | {"merged_at": None}}
    with serve() as api:
        for ignored in (closed, payload | {"action": "labeled"}):
            assert deliver(api, ignored).json() == {"status": "ignored"}
        assert deliver(api, {"zen": "Keep it simple."}, "ping").status_code == 202
        for malformed in (b"{", b"\xff", b"[" * 5000, {"action": "closed"}):
            assert deliver(api, malformed).status_code == 422
        assert deliver(api, b" " * (26 * 2**20)).status_code == 413


def test_a_merge_waits_through_an_outage_and_a_restart_while_others_go_on(own, hub, serve):
    first, second = corrected_pull(hub), corrected_pull(hub, "paid")
    hub.broken["pulls/1"] = 503, {}, {}
    hub.faults.append(secondary_limit(429, retry_after="1"))
    with serve() as api:
        for payload in (first, second):
            deliver(api, payload).raise_for_status()
        assert [correction["data"]["pr_number"] for correction in read(own)] == [2]
    hub.broken.clear()
    with serve():
        assert len(read(own, 2)) == 2


def test_a_producer_cannot_have_the_token_spent(own, hub, serve):
    corrected_pull(hub)
    forged = event("forged", "pull-request.merged", repository=NAME, number=1)
    with serve() as api:
        api.post("events", json=forged, headers=bearer(own, "ci", "producer")).raise_for_status()
        assert (read(own), hub.requests) == ([], [])
    assert "did not come through the webhook" in own.only("dead-letters")["reason"]


def test_in_a_cluster_a_worker_reads_the_merge(tmp_path, hub):
    github = {"github_api_url": hub.url, "github_token": TOKEN, "github_webhook_secret": SECRET}
    first, _ = corrected_pull(hub), corrected_pull(hub, "paid")
    with cluster(tmp_path / "team", **github) as team:
        cli = team.cli.using(project="shop")
        with in_process(cli.using(github_token=""), tmp_path / "server.log") as api:
            for _ in range(2):
                deliver(api, first).raise_for_status()
        (correction,) = eventually(lambda: read(cli))
        assert changed(correction["data"]) == FIX
        imported = cli.ok("import", "github", NAME, "--json")
        assert (imported.json["added"], "1 were read before" in imported.stderr) == (1, True)
        assert team.stop_workers() == [0]
