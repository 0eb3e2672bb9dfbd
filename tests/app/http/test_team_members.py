import pytest

from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, day, utcnows


@pytest.fixture
def member(api: Api, alone: Cli, project: str) -> Cli:
    Repository(alone.folder)
    return alone.using(
        server_url=api.base_url, server_token=api.secret, project=project, background_drain="off"
    )


def test_what_a_member_imports_or_says_reaches_the_teams_queue_alone(api: Api, member: Cli) -> None:
    assert member.ingest(utcnows()).json["pending_proposals"] is None
    assert "team's server" in member.ok("correct", "use pnpm instead of npm").stdout
    eventually(lambda: api.read("feedback/proposals")["total"] == 2)
    assert api.read("feedback/corrections")["items"][-1]["created_at"][:10] == day(0)[:10]
    assert member.items("corrections") == []


def test_a_members_check_judges_the_teams_findings(api: Api, cli: Cli, member: Cli) -> None:
    rule = api.learn()
    cli.within(member.folder).ok("sync")
    member.write({"app/new.py": MISTAKE})
    member.ok("check", "app")
    member.write({"app/new.py": MISTAKE.replace("utcnow()", "now(UTC)")})
    member.ok("check", "app")
    member.ok("drain")
    eventually(lambda: api.read(f"rules/{rule}/report")["true_findings"] == 1)


def test_an_import_that_the_server_does_not_take_fails(member: Cli) -> None:
    result = member.using(server_token="rwt_wrong").run("correct", "use uv instead of pip")
    assert (result.code, "401" in result.stderr) == (1, True)
