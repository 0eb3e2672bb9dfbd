from pathlib import Path

from tests.app.http.api import in_process
from tests.app.mcp.client import exported, over_stdio
from tests.support.cli import Cli
from tests.support.samples import preference


def test_with_a_team_server_what_an_agent_reports_goes_there(cli: Cli, tmp_path: Path) -> None:
    cli.learn([preference()])
    project = (cli.folder / ".rulewheel/project").read_text().strip()
    team = Cli(tmp_path / "team", tmp_path / "elsewhere").using(project=project)

    with in_process(team, tmp_path / "log") as api:
        member = cli.using(server_url=api.base_url, server_token=api.secret).using(
            background_drain="off", home=tmp_path / "new"
        )
        with over_stdio(member) as agent:
            assert agent.statements() == ["Use `uv` instead of `pip`."]
            sent = agent.call("report_correction", text="use pnpm instead of npm")
            assert "use report_correction" in agent.refusal("create_proposal", statement="Be kind.")
        member.ok("drain")

    assert [event["id"] for event in exported(team, "correction.captured")] == [sent["id"]]
    assert len(exported(team, "rules.delivered")) == 1
