import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pytest

from tests.app.http.api import Api, bearer, event, in_process, in_thread
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import day, preference, remark


@pytest.fixture
def api(alone: Cli) -> Iterator[Api]:
    with in_thread(alone.home) as api:
        yield api


def test_the_first_token_closes_the_api_for_good(api: Api, alone: Cli) -> None:
    assert api.get("rules").status_code == 200
    reader = bearer(alone, "board", "reader")
    assert api.get("rules").status_code == 401
    assert api.get("rules", headers=reader | {"Host": "rules.example"}).status_code == 200
    alone.ok("tokens", "revoke", "board")
    assert api.get("rules", headers=reader).status_code == 401
    with in_thread(alone.home) as restarted:
        assert restarted.get("rules").status_code == 401
        assert restarted.get("/healthz").status_code == 200


def test_an_expired_token_is_told_so_and_opens_nothing(api: Api, alone: Cli) -> None:
    create = ("tokens", "create", "ci", "--role", "reader", "--expires-in")
    secret = alone.using(at=day(0)).ok(*create, "2d").stdout.strip()
    session = {"Cookie": f"rulewheel_token={secret}", "Accept": "text/html"}
    with in_thread(alone.home, at=day(1.9)) as before:
        del before.headers["Authorization"]
        assert before.get("rules", headers={"Authorization": f"Bearer {secret}"}).status_code == 200
        assert before.get("/rules", headers=session).status_code == 200
    assert api.get("rules").status_code == 401  # nor does the run's secret work again
    del api.headers["Authorization"]

    refused = api.get("rules", headers={"Authorization": f"Bearer {secret}"})

    assert refused.status_code == 401
    assert "expired on 2025-03-03 at 12:00 UTC" in refused.json()["detail"]
    assert api.get("/rules", headers=session).headers["location"].startswith("/sign-in")
    assert "expired on" in api.post("/sign-in", data={"token": secret}).text
    assert "expired" in alone.ok("tokens", "list").stdout
    assert [alone.run(*create, span).code for span in ("0d", "", "soon", "9999d")] == [2] * 4
    assert [alone.run(*create, "90d").code for _ in range(2)] == [0, 1]


def test_a_secret_is_shown_once_and_never_stored(alone: Cli) -> None:
    secret = bearer(alone, "ci", "producer", "shop")["Authorization"].removeprefix("Bearer ")
    assert alone.only("tokens")["projects"] == ["shop"]
    assert secret not in alone.ok("tokens", "list", "--json").stdout
    assert not any(secret.encode() in file.read_bytes() for file in alone.home.iterdir())
    assert alone.run("tokens", "create", "ci", "--role", "maintainer").code == 1
    assert alone.run("tokens", "revoke", "nobody").code == 1


def test_each_role_may_do_only_its_part(api: Api, alone: Cli) -> None:
    expected = {
        "producer": [202, 403, 403, 403],
        "reader": [403, 200, 403, 403],
        "maintainer": [202, 200, 404, 202],
    }
    command = event("c", "proposal.dismiss", proposal_id="ffff")
    for role, statuses in expected.items():
        api.headers.update(bearer(alone, role, role, "shop"))
        answers = (
            api.post("events", json=[event("a")]),
            api.get("rules"),
            api.post("feedback/proposals/ffff/dismiss"),
            api.post("events", json=[command]),
        )
        assert [answer.status_code for answer in answers] == statuses


def test_a_token_reaches_only_its_projects(api: Api, alone: Cli) -> None:
    api.headers.update(bearer(alone, "lead", "maintainer", "shop"))
    assert api.post("feedback/corrections", json=remark(0)).json()["project_id"] == "shop"
    for answer in (
        api.get("rules", params={"project_id": "bank"}),
        api.post("feedback/corrections", json=remark(0) | {"project_id": "bank"}),
        api.post("events", json=[event("a") | {"project": "bank"}]),
    ):
        assert answer.status_code == 403
    api.headers.update(bearer(alone, "audit", "reader", "*"))
    assert api.read("feedback/corrections", project_id="shop")["total"] == 1
    assert api.read("feedback/corrections")["total"] == 0


def test_the_tokens_name_is_the_actor_whatever_an_event_says(api: Api, alone: Cli) -> None:
    api.headers.update(bearer(alone, "lead", "maintainer", "shop"))
    api.approve(api.proposal([preference()]))
    proposal = api.proposal([preference("npm", "bun")])
    fields = {"proposal_id": proposal["id"], "digest": proposal["digest"], "actor": "another"}
    api.post("events", json=event("c", "proposal.approve", **fields))
    eventually(lambda: api.read("rules")["total"] == 2)
    assert {rule["approved_by"] for rule in api.read("rules")["items"]} == {"lead"}


def test_it_refuses_to_listen_beyond_loopback_without_a_live_token(alone: Cli) -> None:
    bearer(alone, "old", "reader")
    alone.ok("tokens", "revoke", "old")
    with pytest.MonkeyPatch.context() as patch:  # so that even a broken guard opens no port
        patch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it tried to listen"))
        result = alone.run("serve", "--host", "0.0.0.0")
    assert result.code == 1
    assert "needs a live token" in result.stderr


def test_an_exposed_server_stays_closed_when_its_tokens_vanish(alone: Cli) -> None:
    reader = bearer(alone, "board", "reader")
    with in_thread(alone.home, exposed=True) as api:
        with closing(sqlite3.connect(alone.home / "rulewheel.db")) as database, database:
            database.execute("DELETE FROM tokens")
        assert api.get("rules").status_code == 401
        assert api.get("rules", headers=reader).status_code == 401


def test_without_tokens_only_the_secret_of_this_run_lets_anyone_in(
    alone: Cli, tmp_path: Path
) -> None:
    alone.ingest([preference()])
    proposal = alone.ok("proposals", "show", alone.only("proposals")["id"], "--json").json
    with in_process(alone, tmp_path / "log") as api, Api(str(api.base_url)) as stranger:
        for headers in ({}, {"Authorization": "Bearer rwt_guess"}, {"Authorization": "Bearer"}):
            stranger.headers.update(headers)
            answers = (
                stranger.get("feedback/proposals"),
                stranger.get("/"),
                stranger.approve(proposal),
                stranger.post(
                    f"/proposals/{proposal['id']}/approve", data={"digest": proposal["digest"]}
                ),
            )
            assert [answer.status_code for answer in answers] == [401] * 4
        del stranger.headers["Authorization"]

        sent_on = stranger.get(f"/rules?token={api.secret}&q=uv")

        assert (sent_on.status_code, sent_on.headers["location"]) == (303, "/rules?q=uv")
        assert api.secret not in (page := stranger.get("/")).text
        assert (page.status_code, api.approve(proposal).status_code) == (200, 200)
    kept = [tmp_path / "log", *(file for file in alone.home.rglob("*") if file.is_file())]
    assert not any(api.secret.encode() in file.read_bytes() for file in kept)
    with in_thread(alone.home) as restarted:
        assert restarted.get("rules", headers=api.headers).status_code == 401
