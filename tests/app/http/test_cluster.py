from pathlib import Path

from tests.app.http.api import bearer, in_process
from tests.support.cluster import cluster, eventually
from tests.support.samples import MISTAKE, utcnow, utcnows


def test_a_correction_waits_for_a_worker_and_then_becomes_a_rule(tmp_path: Path) -> None:
    with cluster(tmp_path, worker=False) as team, in_process(team.cli, tmp_path / "log") as api:
        api.headers.update(bearer(team.cli, "lead", "maintainer", "shop"))
        assert api.read("/readyz")["status"] == "ok"
        early = api.post("feedback/corrections", json=utcnow(0))
        assert (early.status_code, early.json()["status"]) == (202, "accepted")

        team.start_worker()
        eventually(lambda: api.read("feedback/corrections")["total"])
        proposal = api.proposal(utcnows())
        assert api.approve(proposal, digest="stale").status_code == 428
        rule_id = api.approve(proposal).json()["rule_id"]
        assert api.read(f"rules/{rule_id}")["approved_by"] == "lead"
        assert api.read("feedback/corrections", status="approved")["total"] == 3

        files = [{"path": "app/new.py", "content": MISTAKE}]
        assert len(api.post("evaluate", json={"files": files}).json()["warnings"]) == 1
        eventually(lambda: api.read("feedback/stats")["top_violated_rules"])
        assert api.read("feedback/stats")["by_status"] == {"approved": 3}
        assert api.read("search", q="utcnow")["total"] == 1
        assert 'rulewheel_projection_lag{projection="drafting"}' in api.get("/metrics").text

        team.cli.ok("tokens", "revoke", "lead")
        assert api.get("rules").status_code == 401
