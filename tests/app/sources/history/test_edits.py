import random

import pytest

from rulewheel.domain.corrections import FileChange
from rulewheel_app.sources.history.commit_corrections import GitHistory
from tests.app.sources.history.mined import ALL_AUTHORS, DEFAULT, RIGHT, WRONG, changes
from tests.support.repository import Repository

HEAD = "import os\n\nLIMIT = 1\n\n\n"


def test_only_the_edits_to_an_agents_lines_are_applied(repo: Repository) -> None:
    repo.commit({"app.py": HEAD})
    repo.commit_as_agent({"app.py": HEAD + WRONG})
    repo.commit({"app.py": HEAD.replace("1", "2") + RIGHT})
    assert changes(repo.path) == [
        FileChange(path="app.py", before=HEAD + WRONG, after=HEAD + RIGHT)
    ]


def test_a_line_that_a_person_rewrote_is_no_longer_the_agents(repo: Repository) -> None:
    repo.commit_as_agent({"app.py": WRONG})
    repo.commit({"app.py": RIGHT})
    repo.commit({"app.py": RIGHT.replace("info", "debug")})
    assert [change.after for change in changes(repo.path)] == [RIGHT]


def test_an_added_import_comes_with_the_edit(repo: Repository) -> None:
    repo.commit({"app.py": HEAD})
    repo.commit_as_agent({"app.py": HEAD + WRONG})
    imported = HEAD.replace("os\n", "os\nfrom app import log\n")
    repo.commit({"app.py": imported.replace("1", "2") + RIGHT})
    assert [change.after for change in changes(repo.path)] == [imported + RIGHT]


def test_a_hunk_that_the_syntax_needs_comes_with_the_edit(repo: Repository) -> None:
    rest = "a();\nb();\nc();\nd();\ne();\n"
    repo.commit({"app.js": rest})
    repo.commit_as_agent({"app.js": "open();\n" + rest})
    wrapped = "try { open();\na();\nb();\nc();\nd();\ne(); } finally {}\n"
    repo.commit({"app.js": wrapped.replace("c()", "other()")})
    assert [change.after for change in changes(repo.path)] == [wrapped]


def test_a_block_is_reindented_past_its_blank_lines(repo: Repository) -> None:
    repo.commit_as_agent({"app.py": "a()\n\nb()\n"})
    repo.commit({"app.py": (locked := "with lock:\n    a()\n\n    b()\n")})
    assert [change.after for change in changes(repo.path)] == [locked]


def test_a_short_insertion_counts_only_next_to_an_agents_lines(repo: Repository) -> None:
    repo.commit({"app.py": HEAD})
    repo.commit_as_agent({"app.py": HEAD + WRONG})
    repo.commit({"app.py": "FIRST = 0\n" + HEAD + WRONG})
    repo.commit({"app.py": (flushed := "FIRST = 0\n" + HEAD + WRONG + "    flush()\n")})
    repo.commit({"app.py": flushed.replace(":\n", ":\n" + "    step()\n" * 40)})
    assert [change.after for change in changes(repo.path)] == [flushed]


@pytest.mark.parametrize("name", ["lib/new näme.py", 'a "quoted" [name].py', "-dash.py"])
def test_an_agents_lines_are_followed_through_renames(repo: Repository, name: str) -> None:
    repo.commit_as_agent({"old.py": HEAD + WRONG})
    repo.commit({"old.py": None, name: HEAD + WRONG})
    repo.commit({name: HEAD + RIGHT})
    repo.commit({name: None, "last.py": HEAD.replace("1", "2") + RIGHT})
    assert [change.path for change in changes(repo.path)] == [name, "last.py"]


def test_an_agents_lines_survive_a_reformatting(repo: Repository) -> None:
    repo.commit_as_agent({"app.py": "greet('a')\n"})
    reformatting = repo.commit({"app.py": 'greet("a")\n'})
    repo.commit({".git-blame-ignore-revs": f"# quotes\n{reformatting}\n{'0' * 40}\n"})
    repo.commit({"app.py": 'welcome("a")\n'})
    assert len(changes(repo.path)) == 1


def test_all_authors_keeps_small_edits_and_leaves_new_work(repo: Repository) -> None:
    repo.commit({"app.py": WRONG + HEAD, "gone.py": "x = 1\n"})
    feature = "".join(f"step_{n}()\n" for n in range(12))
    repo.commit({"app.py": RIGHT + HEAD + feature, "gone.py": None, "new.py": WRONG})
    assert changes(repo.path) == []
    assert [change.after for change in changes(repo.path, ALL_AUTHORS)] == [RIGHT + HEAD]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_encodings_and_line_ends_are_normalised(repo: Repository, encoding: str) -> None:
    before, after = ("# café\n" + text for text in (WRONG, RIGHT))
    repo.commit_as_agent({"app.py": before.replace("\n", "\r\n").encode(encoding)})
    repo.commit({"app.py": after.replace("\n", "\r\n").encode(encoding)})
    assert changes(repo.path) == [FileChange(path="app.py", before=before, after=after)]


def test_a_commit_gives_the_same_rows_alone_as_after_all_the_others(repo: Repository) -> None:
    chance = random.Random(1)
    repo.commit_as_agent({"app.py": "".join(f"line_{n}()\n" for n in range(24))})
    for round_ in range(4):
        repo.git("branch", f"side-{round_}")
        for branch, part in ((f"side-{round_}", range(11)), ("main", range(13, 24))):
            repo.git("switch", branch)
            for step in range(3):
                lines = (repo.path / "app.py").read_text().splitlines(keepends=True)
                lines[chance.choice(part)] = f"edit_{round_}_{step}_{part.start}()\n"
                commit = chance.choice([repo.commit, repo.commit, repo.commit_as_agent])
                commit({"app.py": "".join(lines)})
        repo.git("merge", "--no-edit", f"side-{round_}")

    with GitHistory(repo.path, DEFAULT) as history:
        together = {commit: history.corrections(commit) for commit in history.commits()}
    assert sum(map(len, together.values())) > 5
    for commit, found in together.items():
        with GitHistory(repo.path, DEFAULT) as resumed:
            assert resumed.corrections(commit) == found
