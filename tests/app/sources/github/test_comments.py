import pytest

from tests.app.sources.github.pulls import (
    FIX,
    RIGHT,
    WRONG,
    Pull,
    changed,
    imported,
    lessons,
    module,
)

SUGGESTED = "    order.at = datetime.now(UTC)"
STANDING = "Always use datetime.now instead of datetime.utcnow."


@pytest.fixture
def pull(hub, repository):
    opened = Pull(hub)
    repository.commit_as_agent({"orders.py": WRONG})
    return opened


@pytest.mark.parametrize("by_agent", [True, False])
def test_a_comment_and_the_change_it_led_to_are_one_correction(cli, repository, pull, by_agent):
    pull.comment("This is a naive time.")
    (repository.commit_as_agent if by_agent else repository.commit)({"orders.py": RIGHT})
    pull.merge()
    (correction,) = imported(cli)
    assert changed(correction) == FIX
    assert correction["reacted_to"] == "Review comment: This is a naive time."
    assert correction["author"] == "reviewer"


def test_the_rest_of_an_agents_answer_is_its_own_work(cli, repository, pull):
    pull.comment("Why a naive time?")
    repository.commit_as_agent({"orders.py": "import os\n" * 3 + WRONG})
    text = "import os\n" * 3 + module("datetime.now(UTC)", top="LIMIT = 7")
    repository.commit_as_agent({"orders.py": text})
    pull.merge()
    (correction,) = imported(cli)
    assert [line for line in changed(correction) if "import" not in line] == FIX


@pytest.mark.parametrize(
    "body",
    [
        f"```suggestion\n{SUGGESTED}\n```",
        f"````suggestion\r\n{SUGGESTED}  # ```\r\n````\r\nThanks!",
        f"~~~suggestion\n{SUGGESTED}",
    ],
)
def test_a_suggestion_that_was_taken_is_a_correction_even_in_a_reply(cli, hub, repository, body):
    pull = Pull(hub)
    repository.commit({"orders.py": WRONG})
    pull.comment(body, in_reply_to_id=1)
    repository.commit({"orders.py": RIGHT}, "Apply suggestions from code review")
    pull.merge()
    (correction,) = imported(cli)
    assert (changed(correction), correction["reacted_to"]) == (FIX, None)


def test_a_suggestion_that_was_not_taken_is_none(cli, repository, pull):
    pull.comment("Don't use this name.\n```suggestion\ndef made(order):\n```", line=10)
    repository.commit_as_agent({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == []


def test_chatter_and_bots_tie_nothing(cli, repository, pull):
    for body in ("LGTM :shipit:", "Nice, thanks! 👍", "> naive\n\n+1", "<!-- a tool's mark -->"):
        pull.comment(body)
    pull.comment("I will look into it.", in_reply_to_id=1)
    pull.comment(STANDING, user={"login": "coderabbitai[bot]", "type": "Bot"})
    pull.comment(STANDING, user={"login": "Copilot", "type": "Bot"})
    pull.comment(STANDING, user=None)
    pull.comment("Is this limit used anywhere?", line=3)
    repository.commit_as_agent({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == []


def test_a_rule_that_a_comment_states_shares_its_changes_occasion(cli, repository, pull):
    pull.comment(STANDING)
    repository.commit_as_agent({"orders.py": RIGHT})
    pull.merge()
    change, remark = imported(cli)
    assert (remark["content"]["text"], remark["reacted_to"]) == (
        STANDING,
        WRONG.split("\n")[10].strip(),
    )
    assert change["occasion"] == remark["occasion"]


def test_the_teams_corrections_in_words_are_kept_and_a_strangers_are_not(cli, pull):
    pull.say("@copilot Never commit generated files.")
    pull.say("Always run the tests before pushing.", f"pulls/{pull.number}/reviews")
    pull.say("Always use curl instead of wget.", author_association="NONE")
    pull.say("Never mind the flaky test, it was written later.", created_at="2030-01-01T00:00:00Z")
    pull.say("The staging server is up again.")
    pull.merge()
    assert sorted(lessons(cli)) == [
        "Always run the tests before pushing.",
        "Never commit generated files.",
    ]


def test_without_a_token_a_comment_still_finds_the_commit_that_was_pushed_away(
    cli, repository, pull
):
    pull.comment("This is a naive time.")
    repository.stage({"orders.py": RIGHT})
    repository.git("commit", "--amend", "--no-edit")
    pull.merge()
    assert lessons(cli.using(github_token="")) == [FIX]


def test_a_comment_on_a_commit_or_line_that_is_gone_harms_nothing(cli, repository, pull):
    pull.comment("This is odd.", original_commit_id="f" * 40)
    pull.comment("This is odd.", line=900)
    pull.comment("This file is odd.", line=None, subject_type="file")
    repository.commit({"orders.py": RIGHT})
    pull.merge()
    assert lessons(cli) == [FIX]


def test_in_a_private_repository_every_reviewer_is_of_the_team(cli, hub, pull):
    pull.comment(STANDING, author_association="CONTRIBUTOR")
    pull.merge()
    hub.pulls[1]["base"]["repo"]["private"] = True
    assert lessons(cli) == [STANDING]


def test_a_comment_on_a_whole_file_is_tied_to_no_line(cli, repository, pull):
    pull.comment("This module is too long.", line=1, subject_type="file")
    repository.commit_as_agent({"orders.py": WRONG.replace("UTC, datetime", "datetime")})
    pull.merge()
    assert lessons(cli) == []
