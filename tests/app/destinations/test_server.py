from tests.app.destinations.team import NO_PRINT
from tests.app.hooks.agents import Agent
from tests.app.http.api import in_process


def test_a_server_in_the_repository_writes_the_files_and_serves_the_bundle(mine, tmp_path):
    proposal = mine.propose(*NO_PRINT)
    with in_process(mine.cli, tmp_path / "log") as api:
        rule_id = api.approve(api.read(f"feedback/proposals/{proposal}")).json()["rule_id"]
        served = api.read("bundle")
        assert api.read("bundle", project_id="other")["rules"] == []
    assert [rule["id"] for rule in served["rules"]] == [rule_id]
    assert served["position"] == mine.bundle()["position"] > 0
    mine.cli.ok("sync", "--check")


def test_an_approval_on_a_local_server_reaches_the_hook_where_no_file_is_synced(mine, tmp_path):
    cli = mine.cli.using(project="named")
    proposal = cli.ok("rules", "add", "--json", *NO_PRINT).json["id"]
    with in_process(cli, tmp_path / "log") as api:
        api.approve(api.read(f"feedback/proposals/{proposal}"))
        assert "goes against a rule" in Agent(cli).writes("a.py", "print(1)\n").context
    assert list(mine.files()) == ["a.py"]
