from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.samples import utcnow


def test_a_listed_proposal_is_the_preview_with_evidence_and_digest(api: Api, project: str) -> None:
    proposal = api.proposal()
    assert proposal["project_id"] == project
    assert proposal["evidence_correction_ids"] == ["utcnow-0", "utcnow-1", "utcnow-2"]
    assert len(proposal["evidence"]) == proposal["cluster_size"] == 3
    assert api.read(f"feedback/proposals/{proposal['id'][:8]}") == proposal


def test_approving_without_a_digest_answers_with_the_preview(api: Api) -> None:
    proposal = api.proposal()
    answer = api.post(f"feedback/proposals/{proposal['id']}/approve")
    assert (answer.status_code, answer.json()["preview"]) == (428, proposal)
    assert api.read("rules")["total"] == 0


def test_a_stale_digest_is_refused_on_the_record(api: Api, cli: Cli) -> None:
    seen = api.proposal()
    api.post("feedback/corrections", json=utcnow(3))
    answer = api.approve(seen)
    assert answer.status_code == 428
    assert "command.refused" in cli.ok("export").stdout
    assert api.approve(answer.json()["preview"]).status_code == 200


def test_approving_twice_makes_one_rule(api: Api) -> None:
    proposal = api.proposal()
    first, second = api.approve(proposal), api.approve(proposal)
    (rule,) = api.read("rules")["items"]
    assert (first.status_code, second.status_code) == (200, 200)
    assert first.json() == second.json()
    assert first.json() == {
        "proposal_id": proposal["id"],
        "status": "approved",
        "rule_id": rule["id"],
        "maturity_level": "experimental",
    }
    assert api.read(f"rules/{rule['id']}") == rule


def test_a_dismissed_proposal_cannot_be_approved(api: Api) -> None:
    proposal = api.proposal()
    answer = api.post(f"feedback/proposals/{proposal['id']}/dismiss", json={"reason": "Legacy."})
    assert answer.json() == {"proposal_id": proposal["id"], "status": "dismissed"}
    refusal = api.approve(proposal)
    assert refusal.status_code == 409
    assert "already dismissed" in refusal.json()["detail"]
    assert api.read("feedback/proposals", status="pending")["total"] == 0


def test_an_unknown_id_is_not_found(api: Api) -> None:
    for path in ("feedback/proposals/ffff", "rules/ffff", "graph/lineage/ffff"):
        assert api.get(path).status_code == 404
    assert api.approve({"id": "ffff", "digest": "0"}).status_code == 404


def test_an_approved_rule_is_in_search_and_in_the_graph(api: Api) -> None:
    rule_id = api.learn()
    assert [found["id"] for found in api.read("search", q="utcnow")["items"]] == [rule_id]
    assert api.read("search", q="utcnow", kind="correction")["total"] == 3
    assert len(api.read(f"graph/lineage/{rule_id[:8]}")["corrections"]) == 3
    assert api.read("graph/conflicts") == {"items": [], "total": 0}
    assert api.read("graph/hotspots", limit=1)["items"][0]["folder"] == "app"
