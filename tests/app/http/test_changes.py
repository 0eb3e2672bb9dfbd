import json
from typing import Any

from tests.app.http.api import Api, event
from tests.support.cli import Cli
from tests.support.cluster import eventually


def kinds(items: list[Any]) -> list[str]:
    names = (one["type"].removeprefix("rulewheel.") for one in items)
    return [name for name in names if name != "proposal.updated"]


def test_the_feed_tells_a_rules_life_in_pages_and_in_no_words(api: Api, cli: Cli) -> None:
    rule_id = api.learn()
    edit = {"changes": {"statement": "Private words."}}
    for verb, body in (
        ("promote", {}),
        ("demote", {}),
        ("edit", edit),
        ("retire", {}),
        ("restore", {}),
    ):
        api.post(f"rules/{rule_id}/{verb}", json=body | {"reason": "Private."}).raise_for_status()

    whole, paged, page = api.read("changes")["items"], [], {"next": 0, "more": True}
    while page["more"]:
        page = api.read("changes", after=page["next"], limit=1)
        paged += page["items"]

    life = "approved promoted demoted revised retired restored".split()
    assert kinds(whole) == ["proposal.made", "proposal.approved", *(f"rule.{one}" for one in life)]
    assert paged == whole
    promoted = next(one["data"] for one in whole if one["type"].endswith("promoted"))
    assert (promoted["previous_maturity"], promoted["maturity"]) == ("experimental", "stable")
    assert not any(word in json.dumps(whole) for word in ("Private", "utcnow", "local"))
    assert len({one["id"] for one in whole}) == len(whole)

    cli.ok("rebuild")
    assert api.read("changes")["items"] == whole
    assert api.read("changes", after=page["next"])["items"] == []

    cli.ok("forget", "--all", "--yes")
    assert kinds(api.read("changes", after=page["next"])["items"]) == ["project.forgotten"]


def test_a_proposal_that_loses_its_evidence_is_withdrawn(api: Api, cli: Cli) -> None:
    proposal = api.proposal()
    cursor = api.read("changes")["next"]
    cli.ok("forget", proposal["evidence_correction_ids"][0], "--yes")
    assert kinds(api.read("changes", after=cursor)["items"]) == ["proposal.withdrawn"]


def test_every_project_is_listed_and_a_stray_names_the_one_it_resembles(
    api: Api, cli: Cli, project: str
) -> None:
    api.learn()
    api.params = {}
    verdict = event("v", "verdicts.recorded", verdicts=[{"evaluation_id": "e", "rule_id": "r"}])
    strays = {project.upper(): event("a"), f"{project}p": verdict}
    api.post("events", json=[sent | {"project": name} for name, sent in strays.items()])

    def listed() -> dict[str, Any]:
        return {one["name"]: one for one in api.read("projects")["items"]}

    eventually(lambda: listed()[f"{project}p"]["unknown_rules"] == 1)
    assert [listed()[name]["resembles"] for name in (*strays, project)] == [project, project, None]
    assert f"Meant to be {project}?" in cli.ok("projects", "list").stdout
