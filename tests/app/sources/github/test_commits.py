import pytest

from tests.app.sources.github.hub import NAME
from tests.app.sources.github.pulls import (
    FIX,
    RIGHT,
    WRONG,
    Pull,
    base,
    changed,
    corrected_pull,
    imported,
    lessons,
    module,
)
from tests.support.repository import AGENT_TRAILER

NOW = "datetime.now(UTC)"


@pytest.mark.parametrize("how", ["squash", "merge", "rebase"])
def test_a_persons_change_to_an_agents_lines_is_a_correction(cli, hub, repository, how):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    repository.commit({"orders.py": module(NOW, top="LIMIT = 9"), "new.py": "x = 1\n"})
    pull.on_main({"other.py": "y = 2\n"})
    pull.merge(how)
    (correction,) = imported(cli)
    assert changed(correction) == FIX
    assert (correction["repo"], correction["pr_number"]) == ("shop", 1)
    assert correction["agent"] == "claude"


def test_three_pull_requests_with_one_lesson_make_a_proposal(cli, hub):
    for name in ("created", "paid", "shipped"):
        corrected_pull(hub, name)
    assert cli.ok("import", "github", NAME, "--json").json["added"] == 3
    assert "utcnow" in cli.only("proposals")["statement"]


@pytest.mark.parametrize(
    ("first", "second"),
    [("agent", "agent"), ("person", "person"), ("agent", "bot")],
)
def test_nobody_elses_change_is_one(cli, hub, repository, first, second):
    pull = Pull(hub)
    for writer, text in ((first, WRONG), (second, RIGHT)):
        author = {"author": "pre-commit-ci[bot] <ci@example.com>"} if writer == "bot" else {}
        trailer = AGENT_TRAILER * (writer == "agent")
        repository.commit({"orders.py": text}, f"Work\n\n{trailer}", **author)
    pull.merge()
    assert lessons(cli) == []


def test_only_what_was_merged_in_the_end_is_learned(cli, hub, repository):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    for stamp in ("time.time()", "datetime.now()", NOW):
        repository.commit({"orders.py": module(stamp)})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_a_correction_that_was_undone_is_dropped(cli, hub, repository):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    repository.commit({"orders.py": RIGHT})
    repository.commit_as_agent({"orders.py": WRONG})
    pull.merge()
    assert lessons(cli) == []


@pytest.mark.parametrize("update", ["merge", "rebase"])
def test_the_base_branchs_changes_are_left_out(cli, hub, repository, update):
    pull = Pull(hub)
    first = repository.commit_as_agent({"orders.py": WRONG})
    pull.on_main({"orders.py": base("LIMIT = 5\nRETRIES = 2")})
    repository.git(update, "main")
    if update == "rebase":
        pull.force_pushed(first)
    repository.commit({"orders.py": module(NOW, top="LIMIT = 5\nRETRIES = 2")})
    pull.merge()
    assert lessons(cli) == [FIX]


@pytest.mark.parametrize(
    ("agents", "mains", "resolved"),
    [
        ("LIMIT = limit()", "MOST = 1", "MOST = limit()"),
        ("LIMIT = 1\nOURS = 2", "LIMIT = 1\nTHEIRS = 3", "LIMIT = 1\nOURS = 2\nTHEIRS = 3"),
    ],
)
def test_resolving_a_conflict_corrects_nothing(cli, hub, repository, agents, mains, resolved):
    pull = Pull(hub)
    first = repository.commit_as_agent({"orders.py": module(top=agents)})
    pull.on_main({"orders.py": base(mains)})
    repository.git("reset", "--hard", "main")
    repository.commit({"orders.py": module(NOW, top=resolved)})
    pull.force_pushed(first)
    pull.merge()
    assert lessons(cli) == [FIX]


@pytest.mark.parametrize(
    ("pusher", "expected"),
    [
        ({"login": "reviewer", "type": "User"}, [FIX]),
        ({"login": "copilot-swe-agent", "type": "Bot"}, []),
    ],
)
def test_an_amended_commit_is_the_work_of_whoever_pushed_it(cli, hub, repository, pusher, expected):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    for files in ({"notes.md": "Notes\n"}, {"orders.py": RIGHT}):
        before = pull.head
        repository.stage(files)
        repository.git("commit", "--amend", "--no-edit")
        pull.force_pushed(before, pusher)
    pull.merge()
    assert lessons(cli) == expected


def test_an_agents_commit_that_comes_with_a_rebase_is_still_the_agents(cli, hub, repository):
    pull = Pull(hub)
    first = repository.commit_as_agent({"orders.py": WRONG})
    pull.on_main({"other.py": "y = 2\n"})
    repository.git("rebase", "main")
    repository.commit_as_agent({"orders.py": RIGHT}, "Go on")
    pull.force_pushed(first)
    pull.merge()
    assert lessons(cli) == []


def test_a_file_is_followed_through_a_rename_and_any_encoding(cli, hub, repository):
    pull, path = Pull(hub), "sales/größe #1.py"
    repository.commit_as_agent({"orders.py": WRONG})
    repository.commit({"orders.py": None, path: WRONG})
    repository.commit({path: RIGHT.replace("\n", "\r\n").encode("utf-16")})
    pull.merge()
    (correction,) = imported(cli)
    assert (correction["content"]["path"], changed(correction)) == (path, FIX)


def test_large_files_and_prose_are_passed_over_and_secrets_redacted(cli, hub, repository):
    pull, key = Pull(hub), "ghp_" + "a1B2c3D4" * 4 + "e5F6"
    for commit, stamp in (
        (repository.commit_as_agent, "datetime.utcnow()"),
        (repository.commit, NOW),
    ):
        text = module(stamp, top=f"KEY = '{key}'")
        commit({"orders.py": text, "big.py": text + "x = 1\n" * 100_000, "notes.md": text})
    pull.merge()
    assert lessons(cli) == [FIX]
    assert key not in cli.ok("export").stdout


def test_an_agent_that_signs_only_the_pull_request_wrote_its_first_commits(cli, hub, repository):
    pull = Pull(hub, "codex/stamp-orders")
    repository.commit({"orders.py": WRONG})
    pull.fields["created_at"] = pull.now
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_a_commit_that_the_git_import_reads_too_is_one_occasion(cli, hub, repository):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    repository.commit({"orders.py": RIGHT})
    pull.merge("merge")
    cli.ok("import", "git")
    from_git, from_github = imported(cli)
    assert from_git["occasion"] == from_github["occasion"]
