from datetime import UTC, datetime
from pathlib import Path

import pytest

from rulewheel.errors import RulewheelError, WrongCallError
from rulewheel_app.repo.git import run_git
from rulewheel_app.sources.history.commit_corrections import GitHistory, Mining
from rulewheel_app.sources.history.skips import Skip
from tests.app.sources.history.mined import (
    ALL_AUTHORS,
    DEFAULT,
    RIGHT,
    WRONG,
    changes,
    rows,
    skipped,
)
from tests.support.repository import Repository

MARCH = datetime(2025, 3, 1, tzinfo=UTC)


def correct(repo: Repository, path: str = "src/app.py", at: datetime | None = None) -> str:
    repo.commit_as_agent({path: WRONG})
    return repo.commit({path: RIGHT}, at=at)


def test_a_row_says_who_corrected_what_and_when(repo: Repository) -> None:
    sha = correct(repo, at=MARCH)
    (row,) = rows(repo.path, Mining(window_days=90))
    assert (row.id, row.occurred_at) == (f"{sha[:12]}:src/app.py", MARCH)
    correction = row.correction
    assert (correction.author, correction.repo, correction.window_days) == (
        "Maintainer",
        "shop",
        90,
    )


def test_a_long_path_still_gives_a_short_id(repo: Repository) -> None:
    correct(repo, "folder/" * 40 + "app.py")
    assert len(rows(repo.path)[0].id or "") == 29


def test_the_two_modes_give_different_ids_for_one_occasion(repo: Repository) -> None:
    correct(repo)
    (one,), (other,) = rows(repo.path), rows(repo.path, ALL_AUTHORS)
    assert one.id != other.id
    assert one.correction.occasion == other.correction.occasion


def test_a_cherry_picked_copy_is_the_same_occasion(repo: Repository) -> None:
    sha = correct(repo)
    repo.git("switch", "--create", "release", "HEAD~")
    repo.git("cherry-pick", "-x", sha)
    (copy,), (original,) = rows(repo.path), rows(repo.path, Mining(revision="main"))
    assert copy.id != original.id
    assert copy.correction.occasion == original.correction.occasion


def test_since_leaves_out_old_corrections_but_not_old_agents(repo: Repository) -> None:
    correct(repo, "old.py")
    correct(repo, "new.py", at=MARCH)
    assert [change.path for change in changes(repo.path, Mining(since=MARCH))] == ["new.py"]


def test_subfolders_worktrees_and_bare_clones_give_the_same_rows(
    repo: Repository, tmp_path: Path
) -> None:
    correct(repo)
    repo.git("worktree", "add", "../second")
    repo.git("clone", "--bare", ".", "../shop.git")
    for place in ("shop/src", "shop/.git", "second/src", "shop.git"):
        assert rows(tmp_path / place) == rows(repo.path) != []


def test_an_empty_repository_has_no_commits(repo: Repository) -> None:
    assert GitHistory(repo.path, DEFAULT).commits() == []


def test_the_edge_of_a_shallow_clone_is_not_blamed_for_everything(
    repo: Repository, tmp_path: Path
) -> None:
    repo.commit({"by_person.py": WRONG})
    repo.commit_as_agent({"other.py": "x = 1\n"})
    repo.commit({"by_person.py": RIGHT})
    correct(repo)
    repo.git("clone", "--depth=4", repo.path.as_uri(), "../shallow")
    assert [change.path for change in changes(tmp_path / "shallow")] == ["src/app.py"]
    assert skipped(tmp_path / "shallow")[Skip.SHALLOW] == 1


def test_an_absent_blob_costs_only_its_own_file(repo: Repository) -> None:
    repo.commit_as_agent({"a.py": "lost = 1\n", "b.py": WRONG, "old.py": "lost = 1\n"})
    blob = repo.git("rev-parse", "HEAD:a.py")
    repo.commit({"a.py": "lost = 2\n", "b.py": RIGHT, "old.py": None, "new.py": "lost = 3\n"})
    (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [change.path for change in changes(repo.path)] == ["b.py"]
    assert skipped(repo.path)[Skip.ABSENT] == 1


def test_the_users_git_configuration_changes_nothing(
    repo: Repository, monkeypatch: pytest.MonkeyPatch
) -> None:
    repo.commit({".gitattributes": "*.py diff=odd\n"})
    correct(repo, "näme with spaces.py")
    expected = rows(repo.path)
    for name, value in {
        "blame.ignoreRevsFile": "absent",
        "color.ui": "always",
        "color.diff": "always",
        "core.quotePath": "true",
        "diff.external": "false",
        "diff.noprefix": "true",
        "diff.odd.textconv": "false",
        "diff.orderFile": "absent",
        "i18n.logOutputEncoding": "UTF-16",
        "log.showSignature": "true",
    }.items():
        repo.git("config", name, value)
    monkeypatch.setenv("GIT_DIFF_OPTS", "--unified=5")
    monkeypatch.setenv("GIT_DIR", "elsewhere")
    assert rows(repo.path) == expected != []


@pytest.mark.parametrize("revision", ["absent", "--all", "HEAD~..HEAD", "HEAD:src", "^HEAD", ""])
def test_a_revision_that_is_no_commit_is_a_wrong_call(repo: Repository, revision: str) -> None:
    correct(repo)
    with pytest.raises(WrongCallError, match="is not a commit"):
        GitHistory(repo.path, Mining(revision=revision))


def test_a_folder_outside_any_repository_is_a_wrong_call(tmp_path: Path) -> None:
    with pytest.raises(WrongCallError, match="not a git repository"):
        GitHistory(tmp_path, DEFAULT)


def test_a_missing_git_is_named(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RulewheelError, match="git is not installed"):
        run_git(tmp_path, "status")
