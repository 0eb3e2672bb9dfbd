import os
from dataclasses import replace
from pathlib import Path

import pytest

from rulewheel.errors import WrongCallError
from rulewheel.limits import MAX_CHECKED_FILE_BYTES
from rulewheel_app.checking.scan import Scan, scan
from rulewheel_app.checking.targets import path_targets
from tests.app.checking.checks import NO_PRINT, PENDING, SHADOW, phrase, places
from tests.support.repository import Repository, write_files

BAD = "print(x)\n"


def checked(cwd: Path, *paths: str) -> Scan:
    return scan([NO_PRINT], path_targets(paths, cwd))


def test_paths_are_reported_as_given_and_each_file_once(tmp_path: Path) -> None:
    write_files(tmp_path, {"src/a.py": BAD, "b.py": BAD})
    assert places(checked(tmp_path)) == ["b.py:1", "src/a.py:1"]
    assert places(checked(tmp_path, "./src/", "src/a.py")) == ["./src/a.py:1"]
    assert places(checked(tmp_path / "src", "../b.py")) == ["../b.py:1"]
    assert places(checked(tmp_path, str(tmp_path / "src"))) == [f"{tmp_path}/src/a.py:1"]


@pytest.mark.parametrize(
    "ignores",
    [
        {".gitignore": "build/\n/top.py\n"},
        {".gitignore": "*.py\n", "src/.gitignore": "!keep.py\n"},
        {".gitignore": "build\n!build/keep.py\n"},
        {".gitignore": "build/**\n!build/keep.py\n"},
        {".gitignore": "build/*\n!build/keep.py\n"},
        {".gitignore": "*\n!*/\n!keep.py\n"},
        {".gitignore": "/*\n!/src\n"},
        {".gitignore": "# keep.py\n**/build/[!k]??.py  \nsrc/**/[j-l]eep.*\n"},
        {".gitignore": "top.py\n", "src/.gitignore": "!build/\n"},
        {".gitignore": "build/\n", "src/.gitignore": "!build/\n"},
        {".gitignore": "\ufefftop.py\r\n!\r\nbad\\\n[z-a]\n", "src/.gitignore": "/build\n"},
    ],
)
def test_a_walk_ignores_what_git_ignores(
    repo: Repository, tmp_path: Path, ignores: dict[str, str]
) -> None:
    folders = ("", "src/", "build/", "src/build/")
    files = {folder + name: BAD for folder in folders for name in ("top.py", "keep.py")} | ignores
    repo.write(files)
    write_files(tmp_path / "plain", files)
    listed = repo.git("ls-files", "--others", "--exclude-standard", "*.py").split()
    for root in (repo.path, tmp_path / "plain"):
        assert sorted(f.path for f in checked(root).findings) == listed
        inside = [path for path in listed if path.startswith("src/")]
        assert sorted(f.path for f in checked(root, "src").findings) == inside


def test_what_is_named_outright_is_checked_though_ignored(repo: Repository) -> None:
    repo.write({".gitignore": "build/\n", "build/deep/a.py": BAD})
    for named in ("build", "build/deep", "build/deep/a.py"):
        assert places(checked(repo.path, named)) == ["build/deep/a.py:1"]


def test_a_subfolder_gives_the_same_result(repo: Repository) -> None:
    repo.write({"src/a.py": BAD, "tools/b.py": BAD})
    scoped = [replace(NO_PRINT, scope=("/src/**",))]
    top = scan(scoped, path_targets([], repo.path))
    below = scan(scoped, path_targets([], repo.path / "src"))
    assert (places(top), places(below)) == (["src/a.py:1"], ["a.py:1"])
    assert top.findings[0].fingerprint == below.findings[0].fingerprint
    assert top.content_id == below.content_id


def test_a_walk_leaves_links_binaries_and_other_repositories_alone(repo: Repository) -> None:
    repo.write({"a.txt": "old", "b.bin": b"\0\1 old", ".git/c": "old", ".rulewheel/d": "old"})
    Repository(repo.path / "inner").write({"e.txt": "old"})
    (repo.path / "loop").symlink_to(".")
    (repo.path / "broken").symlink_to("absent")
    result = scan([phrase("old")], path_targets([], repo.path))
    assert (places(result), result.skipped) == (["a.txt:1"], ())


def test_a_folder_of_repositories_is_checked_by_each_ones_root(repo: Repository) -> None:
    repo.write({"src/a.py": BAD})
    assert [f.repo_path for f in checked(repo.path.parent).findings] == ["src/a.py"]


@pytest.mark.parametrize("path", ["absent.py", ""])
def test_a_missing_path_is_a_wrong_call(tmp_path: Path, path: str) -> None:
    with pytest.raises(WrongCallError):
        path_targets([path], tmp_path)


def test_a_file_that_cannot_be_checked_is_reported(tmp_path: Path) -> None:
    write_files(tmp_path, {"big.py": "#" * (MAX_CHECKED_FILE_BYTES + 1), "cut.py": b"\xff\xfea"})
    (tmp_path / "loop.py").symlink_to("loop.py")
    os.mkfifo(tmp_path / "pipe.py")
    names = ["big.py", "cut.py", "loop.py", "pipe.py"]
    assert [each.path for each in checked(tmp_path, *names).skipped] == names


def test_a_scan_counts_files_by_rule_and_names_their_content(tmp_path: Path) -> None:
    write_files(tmp_path, {"a.py": "print(x)  # rulewheel: ignore\n", "b.py": "", "c.go": ""})
    first = checked(tmp_path)
    assert (first.evaluated, len(first.suppressed), first.findings) == ({NO_PRINT.id: 2}, 1, ())
    assert checked(tmp_path, "b.py", "a.py").content_id == first.content_id
    write_files(tmp_path, {"b.py": "x = 1\n"})
    assert checked(tmp_path).content_id != first.content_id


def test_shadow_and_pending_findings_never_block(tmp_path: Path) -> None:
    write_files(tmp_path, {"a.py": BAD})
    assert checked(tmp_path).blocks
    assert not scan([SHADOW, PENDING], path_targets([], tmp_path)).blocks
