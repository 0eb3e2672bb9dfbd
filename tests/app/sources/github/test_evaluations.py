from dataclasses import replace

import pytest

from rulewheel.limits import MAX_EVENT_BYTES
from tests.app.http.api import in_thread
from tests.app.sources.github.pulls import (
    FIX,
    RIGHT,
    WRONG,
    Pull,
    base,
    changed,
    events,
    imported,
    lessons,
    module,
)
from tests.support.samples import utcnows

NOW = "datetime.now(UTC)"


def check(cli, pull, *options, **variables):
    within = replace(cli, variables=cli.variables | variables)
    return within.ok("--at", pull.now, "check", "--diff", *options)


@pytest.mark.parametrize("variables", [{}, {"CLAUDECODE": "1"}])
def test_what_a_merge_holds_beyond_the_checked_diff_is_a_correction(
    cli, hub, repository, variables
):
    pull = Pull(hub)
    agents = replace(cli, variables=cli.variables | variables)
    for minute, text in ((10, module("time.time()")), (20, WRONG)):
        repository.write({"orders.py": text})
        agents.ok("--at", f"2025-01-01T12:{minute}:00Z", "check", "--diff")
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_the_diff_leaves_out_what_is_ignored_secret_or_too_large(cli, hub, repository):
    repository.commit({"local.py": "a = 1\n", ".gitignore": "local.py\nscratch.py\n"})
    hidden = dict.fromkeys(["local.py", "scratch.py", ".env", "id_rsa", "key.pem"], "#!hidden\n")
    large = {f"part{n}.py": f"value_{n} = 1\n" * 20_000 for n in range(3)}
    repository.write({"orders.py": WRONG.replace("\n", "\r\n"), **hidden, **large})
    cli.ok("check", "--diff")
    (change,) = (event["data"] for event in events(cli, "change.evaluated"))
    assert change["commit"] == change["base"] == repository.git("rev-parse", "HEAD")
    assert "+    order.at = datetime.utcnow()\n" in change["diff"]
    assert "hidden" not in change["diff"]
    assert MAX_EVENT_BYTES / 4 < len(change["diff"]) < MAX_EVENT_BYTES


def test_of_the_checks_that_ci_runs_on_each_push_the_first_is_the_draft(cli, hub, repository):
    pull = Pull(hub)
    for text in (WRONG, RIGHT):
        repository.commit({"orders.py": text})
        check(cli, pull, "--base", "main", GITHUB_REF="refs/pull/1/merge")
    pull.merge()
    (correction,) = imported(cli)
    assert changed(correction) == FIX
    assert (
        events(cli, "change.evaluated")[0]["data"]["evaluation_id"] in correction["evaluation_ids"]
    )


def test_what_an_agent_checked_last_is_all_its_own(cli, hub, repository):
    pull = Pull(hub)
    for text in (WRONG, RIGHT):
        repository.commit({"orders.py": text})
        check(cli, pull, "--base", "main", CLAUDECODE="1")
    pull.merge()
    assert lessons(cli) == []


def test_a_persons_own_check_does_not_hide_their_correction(cli, hub, repository):
    pull = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    repository.write({"orders.py": RIGHT})
    check(cli, pull)
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_a_checked_diff_is_found_after_its_branch_was_rebased_and_squashed(cli, hub, repository):
    pull = Pull(hub)
    repository.commit({"orders.py": WRONG})
    check(cli, pull, "--base", "main")
    pull.on_main({"orders.py": base("LIMIT = 5")})
    repository.git("reset", "--hard", "main")
    repository.commit({"orders.py": module(NOW, top="LIMIT = 5")})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_a_check_of_other_work_on_the_same_file_is_not_this_pull_requests(cli, hub, repository):
    pull = Pull(hub)
    repository.write({"orders.py": base() + "\n\ndef refund(cart):\n    return -total(cart)\n"})
    check(cli, pull, CLAUDECODE="1")
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == []


HUNK = "@@ -1 +1 @@\n     return sum(cart)\n" + "".join(
    f"+{line}\n" for line in WRONG.removeprefix(base()).splitlines()
)


@pytest.mark.parametrize(
    "sent",
    [
        {"diff": f"--- a/orders.py\n+++ b/orders.py\n{HUNK}"},
        {"diff": HUNK.replace("\n", "\r\n"), "file_paths": ["orders.py"]},
        {"files": [{"path": "orders.py", "content": WRONG}]},
    ],
)
def test_an_evaluation_over_http_is_a_draft_too(cli, hub, repository, sent):
    pull = Pull(hub)
    with in_thread(cli.home, at=pull.now) as api:
        place = {"repository": "example/shop", "agent_id": "codex"}
        api.post("evaluate", json=sent | place).raise_for_status()
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli.using(project="default")) == [FIX]


@pytest.mark.parametrize(
    ("audience", "merged", "basis"),
    [("person", WRONG, "accepted"), ("person", RIGHT, "fixed"), ("nobody", WRONG, None)],
)
def test_a_merge_judges_the_findings_of_its_change(cli, hub, repository, audience, merged, basis):
    cli.learn(utcnows())
    pull = Pull(hub)
    repository.commit({"orders.py": WRONG})
    check(cli, pull, "--base", "main", "--shown-to", audience)
    repository.commit({"orders.py": merged})
    pull.merge()
    imported(cli)
    assert cli.only("findings")["basis"] == basis


@pytest.mark.parametrize(("merged", "basis"), [(RIGHT, "kept"), (WRONG, "undone")])
def test_a_merge_keeps_or_undoes_an_agents_obedience(cli, hub, repository, merged, basis):
    cli.learn(utcnows())
    pull = Pull(hub)
    for text in (WRONG, RIGHT):
        cli.write({"orders.py": text})
        check(cli, pull, "--shown-to", "agent")
    assert cli.only("findings")["basis"] is None
    repository.commit_as_agent({"orders.py": merged})
    pull.merge()
    imported(cli)
    assert cli.only("findings")["basis"] == basis


def test_a_merge_does_not_judge_a_finding_of_another_pull_request(cli, hub, repository):
    options = ("--pattern", "print($$$A)", "--language", "python", "--json")
    cli.approve(cli.ok("rules", "add", "Do not print.", *options).json["id"])
    printing = Pull(hub)
    repository.commit({"orders.py": base().replace("    return", "    print(cart)\n    return")})
    check(cli, printing, "--base", "main")
    other = Pull(hub, "other")
    repository.commit({"orders.py": base("LIMIT = 2")})
    other.merge()
    imported(cli)
    assert cli.only("findings")["basis"] is None
    printing.number = 2
    repository.git("checkout", "--quiet", printing.branch)
    repository.commit({"orders.py": base()})
    printing.merge()
    imported(cli)
    assert cli.only("findings")["basis"] == "fixed"
