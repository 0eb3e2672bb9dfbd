from collections.abc import Callable
from pathlib import Path

import pytest

from rulewheel.errors import WrongCallError
from rulewheel_app.checking.scan import scan
from rulewheel_app.checking.targets import Targets, diff_targets, staged_targets
from tests.app.checking.checks import NO_PRINT, places
from tests.support.repository import Repository

OLD = "import os\nimport sys\nprint(old)\n"
NEW = OLD + "print(new)\n"

Mode = Callable[..., Targets]
either_mode = pytest.mark.parametrize("targets", [diff_targets, staged_targets])


def found(targets: Targets) -> list[str]:
    return places(scan([NO_PRINT], targets))


def test_diff_flags_new_violations_in_changed_and_untracked_files(repo: Repository) -> None:
    repo.commit({"a.py": OLD, "kept.py": OLD, "gone.py": "x = 1\n", ".gitignore": "out.py\n"})
    repo.write({"a.py": NEW, "new/nä me.py": OLD, "out.py": OLD, "gone.py": None, "kept.py": OLD})
    result = scan([NO_PRINT], diff_targets([], repo.path))
    assert (places(result), result.files) == (["a.py:4", "new/nä me.py:3"], 2)


def test_a_file_moved_without_git_keeps_its_old_violations_but_a_copy_does_not(
    repo: Repository,
) -> None:
    repo.commit({"a.py": OLD})
    repo.write({"a.py": None, "b.py": NEW, "c.py": NEW})
    assert found(diff_targets([], repo.path)) == ["b.py:4", "c.py:3", "c.py:4"]


def test_staged_checks_the_index_and_not_the_work_tree(repo: Repository) -> None:
    repo.commit({"a.py": OLD, "b.py": OLD})
    repo.stage({"a.py": NEW})
    repo.write({"a.py": None, "b.py": NEW, "c.py": NEW})
    assert found(staged_targets([], repo.path)) == found(staged_targets(["a.py"], repo.path))
    assert found(staged_targets([], repo.path)) == ["a.py:4"]


@either_mode
def test_a_renamed_file_keeps_its_old_violations(repo: Repository, targets: Mode) -> None:
    repo.commit({"a.py": OLD})
    repo.stage({"a.py": None, "lib/b.py": NEW})
    assert found(targets(["lib"], repo.path)) == ["lib/b.py:4"]


@either_mode
def test_before_the_first_commit_everything_is_new(repo: Repository, targets: Mode) -> None:
    repo.stage({"a.py": OLD})
    assert found(targets([], repo.path)) == ["a.py:3"]


@either_mode
def test_paths_narrow_and_are_relative_to_the_current_folder(
    repo: Repository, targets: Mode
) -> None:
    repo.stage({"src/a.py": OLD, "src2/b.py": OLD})
    assert found(targets([], repo.path / "src")) == ["a.py:3", "../src2/b.py:3"]
    assert found(targets(["."], repo.path / "src")) == ["a.py:3"]
    with pytest.raises(WrongCallError, match="no such file"):
        targets(["absent"], repo.path)


@either_mode
def test_a_base_means_the_point_where_the_branches_parted(repo: Repository, targets: Mode) -> None:
    repo.commit({"a.py": OLD})
    repo.git("branch", "feature")
    repo.commit({"a.py": "import os\n"})
    repo.git("switch", "feature")
    repo.commit({"a.py": NEW})
    assert found(targets([], repo.path)) == []
    assert found(targets([], repo.path, "main")) == ["a.py:4"]


@pytest.mark.parametrize("base", ["absent", "--cached", "unrelated"])
def test_a_base_that_cannot_be_compared_is_a_wrong_call(repo: Repository, base: str) -> None:
    repo.commit({"a.py": OLD})
    repo.git("branch", "unrelated", repo.git("commit-tree", "HEAD^{tree}", "-m", "Apart"))
    with pytest.raises(WrongCallError, match=base):
        diff_targets([], repo.path, base)


@either_mode
def test_changes_cannot_be_checked_outside_a_repository(tmp_path: Path, targets: Mode) -> None:
    with pytest.raises(WrongCallError, match="needs a git work tree"):
        targets([], tmp_path)


def test_an_unresolved_conflict_is_reported_as_skipped(repo: Repository) -> None:
    repo.commit({"a.py": OLD})
    repo.git("branch", "side")
    repo.commit({"a.py": NEW})
    repo.git("switch", "side")
    repo.commit({"a.py": OLD + "x = 1\n"})
    repo.git("read-tree", "-m", "HEAD~", "HEAD", "main")
    assert [each.path for each in staged_targets([], repo.path).skipped] == ["a.py"]


@either_mode
def test_only_new_violations_are_fixed(repo: Repository, targets: Mode) -> None:
    repo.commit({"a.py": OLD})
    repo.stage({"a.py": NEW})
    result = scan([NO_PRINT], targets([], repo.path), fix=True)
    assert (len(result.fixed), result.findings) == (1, ())
    assert (repo.path / "a.py").read_text() == OLD + "str(new)\n"
    assert found(targets([], repo.path)) == []


def test_a_partly_staged_file_is_left_alone(repo: Repository) -> None:
    repo.stage({"a.py": OLD})
    repo.write({"a.py": NEW})
    result = scan([NO_PRINT], staged_targets([], repo.path), fix=True)
    assert [each.reason for each in result.unfixed] == ["its work tree differs from the index"]
    assert result.blocks
    assert (repo.path / "a.py").read_text() == NEW


def test_a_staged_fix_keeps_the_line_ends_that_git_converts(repo: Repository) -> None:
    repo.stage({".gitattributes": "*.py text eol=crlf\n", "a.py": "print(x)\r\n"})
    scan([NO_PRINT], staged_targets([], repo.path), fix=True)
    assert (repo.path / "a.py").read_bytes() == b"str(x)\r\n"
    assert repo.git("show", ":a.py") == "str(x)"


def test_a_fix_that_cannot_be_staged_is_undone(repo: Repository) -> None:
    repo.stage({"a.py": OLD})
    repo.write({".git/index.lock": ""})
    result = scan([NO_PRINT], staged_targets([], repo.path), fix=True)
    assert (result.blocks, result.fixed, len(result.unfixed)) == (True, (), 1)
    assert (repo.path / "a.py").read_text() == OLD
