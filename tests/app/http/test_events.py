import json
from pathlib import Path

import jsonschema

from rulewheel.events.dead_letter import DeadLetter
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


def test_a_batch_has_a_limit(api: Api) -> None:
    assert api.post("events", json=[event("a")] * 1001).status_code == 413


def test_the_published_schemas_are_current(alone: Cli) -> None:
    alone.ok("schemas", "--output", "schemas")
    made, kept = (
        {file.stem: json.loads(file.read_text()) for file in folder.iterdir()}
        for folder in (alone.folder / "schemas", SCHEMAS)
    )
    assert made == kept == alone.ok("schemas").json, "run `rulewheel schemas --output docs/schemas`"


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
