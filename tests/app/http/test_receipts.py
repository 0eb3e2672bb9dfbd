from pathlib import Path
from typing import Any

from tests.app.http.api import Api, bearer, event, in_thread
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import utcnows


def settled(api: Api, sent: dict[str, Any]) -> Any:
    """Its receipt, once it has left the log."""
    api.post("events", json=sent)

    def receipt() -> Any:
        found = api.read(f"events/{sent['id']}", source=sent["source"])
        return "in the log" not in (found["reason"] or "") and found

    return eventually(receipt)


def test_a_correction_leads_to_its_proposal_and_then_to_its_rule(api: Api, cli: Cli) -> None:
    for number, row in enumerate(utcnows()):
        content = {name: row[name] for name in ("path", "before", "after")}
        assert settled(api, event(f"turn/{number}", content=content))["status"] == "applied"
    (proposal,) = eventually(lambda: api.read("feedback/proposals")["items"])
    named = {"proposal_id": proposal["id"]}

    stale = settled(api, event("stale", "proposal.approve", **named, digest="old"))
    fresh = settled(api, event("fresh", "proposal.approve", **named, digest=proposal["digest"]))

    assert (stale["status"], "has changed" in stale["reason"]) == ("refused", True)
    (rule_id,) = fresh["led_to"]["rule_ids"]
    assert fresh["led_to"]["changes"] == ["rulewheel.proposal.approved", "rulewheel.rule.approved"]
    first = api.read("events/turn/0", source="tests")
    assert first["led_to"]["proposal_ids"] == [proposal["id"]]
    assert first["led_to"]["rule_ids"] == [rule_id]
    assert "utcnow" not in str(first)
    assert f"Rule ids: {rule_id}" in cli.ok("events", "show", "turn/0", "--source", "tests").stdout
    assert cli.run("events", "show", "stale", "--source", "tests").code == 1

    ids = rule_id[:8], "0" * 16
    verdicts = [{"evaluation_id": "e", "rule_id": id_} for id_ in ids]
    known = settled(api, event("known", "verdicts.recorded", verdicts=verdicts[:1]))
    early = settled(api, event("early", "verdicts.recorded", verdicts=verdicts))
    assert (known["status"], known["led_to"]["rule_ids"]) == ("applied", [rule_id])
    assert (early["status"], early["waits_for"]) == ("waiting", [ids[1]])


def test_a_command_waits_for_what_it_names(api: Api) -> None:
    receipt = settled(api, event("soon", "rule.retire", rule_id="absent", reason="No."))
    assert (receipt["status"], receipt["waits_for"]) == ("waiting", ["absent"])


def test_each_source_has_its_own_receipt_and_nobody_elses(api: Api) -> None:
    settled(api, event("1"))
    assert api.get("events/1", params={**api.params, "source": "other"}).status_code == 404
    second = settled(api, event("1") | {"source": "other"})
    assert second["led_to"]["correction_id"].startswith("1@")


def test_a_refusal_stands_until_the_event_is_mended(api: Api) -> None:
    refused = settled(api, event("a", content={"path": "private words"}))
    assert (refused["status"], "content" in refused["reason"]) == ("refused", True)
    assert "private words" not in str(refused)
    assert settled(api, event("a"))["status"] == "applied"

    api.post("events", json=event("a", content={"text": "Other words."}))
    conflict = eventually(lambda: api.read("events/a", source="tests")["conflict"])
    assert conflict == "a different correction already has the id a"


def test_a_producer_may_ask_within_its_projects_alone(alone: Cli, tmp_path: Path) -> None:
    both, other = (
        bearer(alone, "both", "producer", "shop", "bank"),
        bearer(alone, "o", "reader", "x"),
    )
    with in_thread(tmp_path / "home") as api:
        sent = [event("good"), event("bad") | {"time": "x"}]
        api.post("events", json=[one | {"project": "shop"} for one in sent], headers=both)

        def ask(id_: str, token: dict[str, str], **query: str) -> Any:
            return api.get(f"events/{id_}", params={"source": "tests"} | query, headers=token)

        eventually(lambda: ask("good", both).json()["status"] == "applied")
        assert ask("bad", both).json()["status"] == "refused"
        assert [ask(id_, other).status_code for id_ in ("good", "bad")] == [404, 404]
        assert ask("good", both, project_id="bank").status_code == 404
        assert ask("good", other, project_id="shop").status_code == 403
        assert api.get("projects", headers=other).json()["items"] == []
