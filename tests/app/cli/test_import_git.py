from datetime import timedelta

import pytest

from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import START, utcnow


def correct(repository: Repository, *days: int) -> None:
    for day in days:
        row, at = utcnow(day), START + timedelta(days=day)
        repository.commit_as_agent({row["path"]: row["before"]}, at=at)
        repository.commit({row["path"]: row["after"]}, at=at + timedelta(hours=1))


@pytest.mark.in_a_cluster_too
def test_an_import_resumes_where_the_last_one_stopped(cli: Cli, repository: Repository) -> None:
    correct(repository, 0, 1)
    assert cli.ok("import", "git", "--json").json["added"] == 2
    correct(repository, 2)
    result = cli.ok("import", "git", ".", "--json")
    assert "were read before" in result.stderr
    assert (result.json["added"], result.json["known"]) == (1, 0)
    assert cli.only("proposals")["cluster_size"] == 3


def test_an_import_counts_what_it_skipped(cli: Cli, repository: Repository) -> None:
    correct(repository, 0)
    assert "commits by agents (1)" in cli.ok("import", "git").stderr


def test_a_later_wider_window_ripens_what_came_before(cli: Cli, repository: Repository) -> None:
    correct(repository, 0, 33, 66)
    assert cli.ok("import", "git", "--json").json["pending_proposals"] == 0
    assert cli.ok("import", "git", "--json", "--window", "90").json["pending_proposals"] == 1
    widened = cli.digest()
    cli.ok("rebuild")
    assert cli.digest() == widened


@pytest.mark.parametrize("window", ["0", "soon", "99999"])
def test_a_window_out_of_range_is_a_wrong_call(
    cli: Cli, repository: Repository, window: str
) -> None:
    correct(repository, 0)
    assert cli.run("import", "git", "--window", window).code == 2


@pytest.mark.parametrize("modes", [((), ("--all-authors",)), (("--all-authors",), ())])
def test_what_both_modes_find_is_stored_once(
    cli: Cli, repository: Repository, modes: tuple[tuple[str, ...], ...]
) -> None:
    correct(repository, 0, 1)
    counts = [cli.ok("import", "git", "--json", *mode).json for mode in modes]
    assert [(each["added"], each["known"]) for each in counts] == [(2, 0), (0, 2)]
