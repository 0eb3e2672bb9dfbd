import json
from base64 import b64encode
from pathlib import Path

import jsonschema
from cloudevents.core.bindings import http as binding
from cloudevents.core.v1.event import CloudEvent

from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Topic
from tests.app.http.api import Api, event
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import MISTAKE, mixed

SCHEMAS = Path(__file__).parents[3] / "docs" / "schemas"


def test_each_event_of_a_batch_has_its_own_result(api: Api) -> None:
    huge = event("huge", content={"form": "diffs", "original_diff": "+a\n" * 200_000})
    huge["data"]["content"]["corrected_diff"] = "+b"
    batch = [event("a"), event("a"), 7, event("b", "unheard.of"), huge, event("c") | {"time": "x"}]
    answer = api.post("events", json=batch)
    assert answer.status_code == 207
    assert [result["code"] for result in answer.json()["results"]] == [202, 202, 422, 422, 422, 422]
    assert eventually(lambda: api.read("feedback/corrections")["total"]) == 1


def test_what_the_processors_conclude_is_never_accepted(api: Api) -> None:
    batch = [
        event("d", "decided", sequence=1, decisions=[]),
        event("e") | {"type": DeadLetter.TYPE},
    ]
    answer = api.post("events", json=batch)
    assert answer.status_code == 403
    assert [result["code"] for result in answer.json()["results"]] == [403, 403]


def test_every_mode_of_the_http_binding_is_taken(api: Api) -> None:
    data = {"content": {"text": "note"}, "agent": "bot", "model": "m-1", "team": "web"}
    modes = {'é "50%"/1': binding.to_binary_event, "structured": binding.to_structured_event}
    for id_, mode in modes.items():
        kind = {"type": "rulewheel.correction.captured", "datacontenttype": "application/json"}
        sent = mode(CloudEvent(kind | {"id": id_, "source": "sdk"}, data))
        assert api.post("events", headers=sent.headers, content=sent.body).status_code == 202
    packed = event("base64") | {
        "data": None,
        "data_base64": b64encode(json.dumps(data).encode()).decode(),
    }
    batch = {"Content-Type": "application/cloudevents-batch+json"}
    assert api.post("events", headers=batch, content=json.dumps([packed])).status_code == 202

    eventually(lambda: api.read("feedback/corrections")["total"] == 3)
    assert {one["id"] for one in api.read("feedback/corrections")["items"]} == {*modes, "base64"}


def test_a_fault_in_binary_mode_is_named(api: Api) -> None:
    headers = {f"ce-{name}": value for name, value in event("a").items() if name != "data"}

    def cause(body: str, **changes: str) -> str:
        answer = api.post("events", headers=headers | changes, content=body)
        assert answer.status_code == 422
        return answer.json()["detail"]

    assert "must be a JSON object" in cause("note", **{"content-type": "text/plain"})
    assert "ce-id is not percent-encoded" in cause("{}", **{"ce-id": "%C0%A0"})
    assert "give its form" in cause('{"content": {"text": "a", "original": "b", "corrected": "c"}}')


def test_a_wrong_clock_and_a_name_with_outer_spaces_are_refused(api: Api, cli: Cli) -> None:
    late = "2962-01-01T00:00:00Z"
    by_event = api.post("events", json=event("a") | {"time": late})
    by_row = api.post("feedback/corrections", json={"text": "no", "occurred_at": late})
    by_file = cli.run("ingest", "-", stdin=json.dumps({"text": "no", "occurred_at": late}))
    assert (by_event.status_code, by_row.status_code, by_file.code) == (422, 422, 1)
    assert all("clock is wrong" in said for said in (by_event.text, by_row.text, by_file.stderr))
    assert cli.items("corrections") == []

    api.params = {}
    answer = api.post("events", json=[event("a") | {"project": "shop "}])
    assert (answer.status_code, "ends with a space" in answer.text) == (422, True)
    assert cli.using(project="shop ").run("correct", "use uv, not pip").code == 2


def test_asyncapi_describes_every_topic_and_its_messages_fit_real_events(api: Api) -> None:
    document = api.get("/asyncapi.json").json()
    assert {one["address"] for one in document["channels"].values()} == set(Topic)
    sent = event("a") | {"project": "shop"}
    payload = document["components"]["messages"][sent["type"]]["payload"]
    validator = jsonschema.Draft7Validator(payload | {"components": document["components"]})
    assert (validator.is_valid(sent), validator.is_valid(sent | {"data": {}})) == (True, False)


def test_a_batch_has_a_limit(api: Api) -> None:
    assert api.post("events", json=[event("a")] * 1001).status_code == 413


def test_the_published_schemas_are_current(alone: Cli) -> None:
    alone.ok("schemas", "--output", "schemas")
    made, kept = (
        {file.stem: json.loads(file.read_text()) for file in folder.iterdir()}
        for folder in (alone.folder / "schemas", SCHEMAS)
    )
    printed = alone.ok("schemas").json | {"asyncapi": alone.ok("schemas", "--asyncapi").json}
    assert made == kept == printed, "run `rulewheel schemas --output docs/schemas`"


def test_real_events_fit_their_published_schemas(alone: Cli) -> None:
    alone.ingest(mixed(3))
    first, *others = alone.items("proposals")
    for proposal in others:
        alone.approve(proposal["id"])
    alone.ok("proposals", "edit", first["id"], "--severity", "LOW")
    alone.ok("proposals", "dismiss", first["id"])
    alone.write({"app/new.py": MISTAKE})
    alone.ok("check", "app")
    events = [json.loads(line) for line in alone.ok("export").stdout.splitlines()]
    assert len({one["type"] for one in events}) >= 5
    for one in events:
        schema = json.loads((SCHEMAS / f"{one['type']}.json").read_text())
        validator = jsonschema.Draft202012Validator(schema)
        validator.validate(one)
        assert not validator.is_valid(one | {"data": {}})
