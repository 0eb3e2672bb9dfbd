import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import utcnows

pytestmark = pytest.mark.embedded_only


def test_flags_come_before_variables_and_those_before_the_file(cli: Cli) -> None:
    cli.write({"rulewheel.yaml": "project: filed\nmin_corrections: 2\n"})
    cli.ingest(utcnows(2))
    assert cli.only("proposals")["project_id"] == "filed"
    varied = cli.using(project="varied")
    assert "Project varied " in varied.ok("rules", "list").stderr
    assert "Project flagged " in varied.ok("--project", "flagged", "rules", "list").stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("windw_days: 3", "did you mean window_days?"),
        ("similarity: 80", "similarity"),
        ("project: a\nsimilarity: [", "rulewheel.yaml:2"),
        ("- a list", "name: value"),
        ("agents: '[oops'", "agents"),
        ("database_url: mysql://user:hidden@place/name", "postgresql://"),
        ("minilm_folder: ~absent-user/model", "minilm_folder"),
        ("window_days: 3\nwindow_days: 30", "twice"),
    ],
)
def test_a_mistake_in_the_file_is_named(cli: Cli, text: str, message: str) -> None:
    cli.write({"rulewheel.yaml": text})
    assert "hidden" not in cli.run("trust").stdout
    result = cli.run("rules", "list")
    assert result.code == 2
    assert message in result.stderr
    assert "hidden" not in result.stderr


def test_a_wrong_model_setting_is_reported_and_loses_nothing(cli: Cli) -> None:
    cli.ingest(utcnows(), "--no-wait")
    assert cli.using(embedder="absent").run("drain").code == 2
    cli.ok("drain")
    assert cli.only("proposals")["cluster_size"] == 3


def test_worktrees_and_subfolders_share_the_project(cli: Cli, repository: Repository) -> None:
    repository.commit({"app/a.py": ""})
    worktree = cli.folder.parent / "worktree"
    repository.git("worktree", "add", str(worktree))
    cli.ingest(utcnows())
    for folder in (cli.folder / "app", worktree, worktree / "app"):
        assert cli.within(folder).digest() == cli.digest()
    assert cli.within(Repository(cli.folder.parent / "b" / "work").path).items("proposals") == []
