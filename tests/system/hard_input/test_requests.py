"""Odd text in every parameter and form: the server may refuse it, and never fails on it."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from urllib.parse import quote

import pytest
import structlog
from fastapi.openapi.utils import get_openapi

from rulewheel_app.console.pages import feedback, inbox, overview, rules, sign_in
from tests.app.http.api import Api, in_thread
from tests.support.postgres import scratch_database
from tests.support.samples import MISTAKE, preference

ODD = ["a\0b", "%'\"\\*(", "9" * 30, "é" * 1100]
CHECKS = [
    "a: 2024-13-45",
    '"\\U99999999"',
    "!!bool x",
    "!!timestamp x",
    "kind: code\nrules: [{language: python, rule: {regex: '('}}]",
]


@dataclass(frozen=True)
class Server:
    api: Api
    ids: dict[str, str]


@pytest.fixture(scope="module", params=["embedded", "cluster"])
def server(request, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """Postgres refuses text that SQLite takes."""
    with ExitStack() as stack:
        stack.callback(structlog.configure, **structlog.get_config())
        structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
        url = stack.enter_context(scratch_database()) if request.param == "cluster" else None
        api = stack.enter_context(in_thread(tmp_path_factory.mktemp("home"), database_url=url))
        rule = api.learn()
        yield Server(api, {"rule_id": rule, "proposal_id": api.proposal([preference()])["id"]})


def test_no_parameter_of_any_route_or_page_makes_the_server_fail(server: Server) -> None:
    api, pages = server.api, (feedback, inbox, overview, rules, sign_in)
    routes = [route for page in pages for route in page.router.routes]
    paths = api.read("/openapi.json")["paths"]
    paths |= get_openapi(title="Console", version="1", routes=routes)["paths"]
    answers = []
    for path, method in ((one, method) for one in paths for method in paths[one]):
        given = paths[path][method].get("parameters", ())
        sound = {p["name"]: p["schema"].get("enum", ["a"])[0] for p in given if p["in"] == "path"}
        for one in (p for p in given if p["name"] not in ("project_id", "page", "page_size")):
            for text in ODD if one["in"] != "header" else ():
                url = path.format_map(sound | server.ids | {one["name"]: quote(text)})
                query = {"q": "a", one["name"]: text} if one["in"] == "query" else {}
                body = {"reason": "Why.", "correct": True} if method == "post" else None
                answers.append(api.request(method, url, params=query, json=body))
    assert len(answers) > 200
    assert [str(answer.url)[:120] for answer in answers if answer.is_server_error] == []


@pytest.mark.parametrize("text", ODD, ids=range(len(ODD)))
def test_odd_text_in_a_form_or_a_body_is_stored_or_refused(server: Server, text: str) -> None:
    api, rule, proposal = server.api, *server.ids.values()
    file = {"path": "app/a.py", "content": f"{MISTAKE.rstrip()}  # {text}\n"}
    answers = [
        api.post("/feedback", data={"text": text, "mark": text}),
        api.post(f"/proposals/{proposal}/approve", data={"digest": text}),
        api.post(f"/proposals/{proposal}/edit", data={"statement": text}),
        api.post(f"/rules/{rule}/edit", data={"statement": text, "reason": text}),
        api.post("evaluate", json={"files": [file]}),
        api.post("forget", json={"containing": text, "dry_run": True}),
        api.get("recurrence"),  # it waits until all of that is applied
    ]
    assert [answer.url.path for answer in answers if answer.is_server_error] == []
    assert "/discard" not in api.get("/overview").text  # the button of a dead letter


@pytest.mark.parametrize("check", CHECKS)
def test_a_check_that_cannot_be_read_is_refused(server: Server, check: str) -> None:
    answer = server.api.post(f"/proposals/{server.ids['proposal_id']}/edit", data={"check": check})
    assert answer.is_client_error


def test_text_that_no_store_could_hold_is_mended(server: Server) -> None:
    id_, check = server.ids["proposal_id"], '{"kind": "guidance", "reason": "a\\u0000\\ud800"}'
    assert server.api.post(f"/proposals/{id_}/edit", data={"check": check}).status_code == 303
    assert '"a\ufffd"' in server.api.get(f"feedback/proposals/{id_}").text


def test_a_form_from_a_malformed_origin_is_refused(server: Server) -> None:
    assert server.api.post("/sign-out", headers={"Origin": "http://["}).status_code == 403
