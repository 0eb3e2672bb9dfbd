"""Tasks and answers, as any reader meets them."""

import json

import pytest

from tests.app.hooks.agents import Agent, stored
from tests.support.samples import utcnows

SAID = "why did you push when the suite was red??"
CHECK = {
    "kind": "require",
    "before": {"run": "git push"},
    "needs": {"run": "pytest"},
    "stops": ["git push"],
    "allows": [["pytest", "git push"]],
}
STATEMENT = "See the tests pass before you push."


def lesson(quote="suite was red", item=1, **fields) -> dict:
    return {"evidence": [{"item": item, "quote": quote}]} | fields


def checked(**fields) -> dict:
    return lesson(**{"statement": STATEMENT, "check": CHECK} | fields)


def tasks(cli) -> list:
    return cli.ok("learn", "tasks", "--json").json["items"]


def answer(cli, *lessons, task=None):
    row = {"id": (task or tasks(cli)[0])["id"], "answer": {"lessons": lessons}}
    return cli.run("learn", "answer", "-", stdin=json.dumps(row))


@pytest.mark.in_a_cluster_too
def test_loose_words_become_a_proposal_with_a_check(cli, repository):
    repository.commit({"Makefile": "lint:\n\truff\n", "src/a.py": ""})
    cli.ok("correct", SAID)
    sent = cli.ok("learn", "tasks", "--json").json
    (task,) = sent["items"]
    assert (task["kind"], task["evidence"][0]["text"]) == ("remarks", SAID)
    assert task["repository"] == {"files": ["Makefile", "src/a.py"], "scripts": ["make lint"]}
    assert "lessons" in sent["schema"]["properties"]

    assert answer(cli, checked()).code == 0

    proposal = cli.only("proposals")
    assert (proposal["statement"], proposal["check"]["kind"]) == (STATEMENT, "require")
    assert (tasks(cli), cli.items("rules")) == ([], [])
    assert answer(cli, checked(), task=task).code == 0


@pytest.mark.embedded_only
@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (checked(quote="always test"), "not in the text of item 1"),
        (checked(item=2), "no item 2"),
        (checked(check=CHECK | {"stops": ["ls"]}), "allows an episode that it must stop"),
        (checked(check=CHECK | {"unless": "x"}), "unless"),
        (checked(same_as="12345678"), "`same_as`"),
        (checked(approve=True), "approve"),
        (checked(scope=["../other"]), "no path within the repository"),
        (checked(check={"kind": "code", "phrases": [{"text": "x"}]}), "needs `examples`"),
        (lesson(), "`statement`"),
    ],
)
def test_a_refused_answer_is_told_why_and_its_task_still_waits(cli, given, reason):
    cli.ok("correct", SAID)
    refused = answer(cli, given)
    assert (refused.code, reason in refused.stderr) == (1, True), refused.stderr
    assert answer(cli, checked()).code == 0


@pytest.mark.embedded_only
def test_a_task_stays_valid_as_more_arrives_but_not_in_another_project(cli):
    cli.ok("correct", SAID)
    (task,) = tasks(cli)
    cli.ok("correct", "hm, shorter answers")
    assert "no such task" in answer(cli.using(project="other"), checked(), task=task).stderr
    assert answer(cli, checked(), task=task).code == 0
    assert [each["text"] for each in tasks(cli)[0]["evidence"]] == ["hm, shorter answers"]


def test_one_lesson_in_other_words_on_other_days_is_one_proposal(cli):
    for day, words in enumerate(("you didn't run the tests", "run the tests first!", "tests??")):
        cli.ingest([{"text": words, "occurred_at": f"2026-0{day + 1}-01T10:00:00Z"}])
        known = [{"same_as": each["id"]} for each in tasks(cli)[0]["known"]]
        fields = known[0] if known else {"statement": "Run the tests."}
        assert answer(cli, lesson("tests", lasting=False, **fields)).code == 0
        assert len(cli.items("proposals")) == min(day, 1)
    assert len(cli.only("proposals")["evidence_correction_ids"]) == 3


@pytest.mark.embedded_only
def test_a_lesson_that_a_rule_covers_is_its_recurrence_or_its_revision(cli):
    cli.ok("correct", SAID)
    answer(cli, checked())
    rule_id = cli.approve(cli.only("proposals")["id"])
    cli.ok("correct", "the suite was red again")
    answer(cli, checked(statement="Test first."))
    assert cli.items("proposals") == []
    assert cli.ok("recurrence", "--json").stdout.count(rule_id)

    cli.ok("correct", "the suite was red, and that goes for deploys too")
    wider = CHECK | {"before": [{"run": "git push"}, {"run": "make deploy"}]}
    answer(cli, lesson(same_as=rule_id[:8], check=wider))
    revision = cli.only("proposals")
    assert (revision["rule_id"], revision["statement"]) == (rule_id, STATEMENT)
    assert revision["check"]["before"] == wider["before"]


@pytest.mark.embedded_only
@pytest.mark.parametrize("is_approved", [False, True])
def test_guidance_that_later_gets_a_check_stays_one_lesson(cli, is_approved):
    cli.ok("correct", SAID)
    answer(cli, lesson(statement=STATEMENT))
    rule_id = cli.approve(cli.only("proposals")["id"]) if is_approved else None
    cli.ok("correct", "the suite was red again")
    answer(cli, checked())
    proposal = cli.only("proposals")
    assert (proposal["rule_id"], proposal["check"]["kind"]) == (rule_id, "require")


@pytest.mark.embedded_only
def test_a_prompt_that_teaches_nothing_is_not_kept(cli, repository):
    cli.ok("init", "--agent", "claude", "--no-backfill")
    agent = Agent(cli)
    agent.hears("No, that's wrong, the zeppelin button should be blue")
    agent.hears("No, that's wrong. I told you the suite was red")
    assert answer(cli, checked(item=2)).code == 0
    assert "zeppelin" not in cli.ok("export").stdout
    assert b"zeppelin" not in stored(cli)
    assert cli.only("proposals")["statement"] == STATEMENT


@pytest.mark.in_a_cluster_too
def test_a_rebuild_needs_no_reader(cli):
    cli.ok("correct", SAID)
    answer(cli, checked())
    before = cli.digest()
    cli.ok("rebuild")
    assert (cli.digest(), tasks(cli)) == (before, [])


@pytest.mark.embedded_only
def test_forgetting_a_remark_takes_the_readers_words_too(cli):
    id_ = cli.ok("correct", SAID, "--json").json["id"]
    answer(cli, checked(statement="Keep the zeppelin green."))
    cli.approve(cli.only("proposals")["id"])
    cli.ok("forget", id_, "--yes")
    journal = cli.ok("export").stdout
    assert ("zeppelin" in journal, "was red" in journal) == (False, False)


@pytest.mark.parametrize(
    ("pattern", "is_taken"), [("$CLOCK.utcnow()", True), ("datetime.today()", False)]
)
def test_the_back_test_decides_between_a_readers_check_and_the_drafted_one(cli, pattern, is_taken):
    cli.ingest(utcnows())
    (task,) = tasks(cli)
    check = {"kind": "code", "rules": [{"language": "python", "rule": {"pattern": pattern}}]}
    assert answer(cli, {"statement": "Use aware times.", "check": check}, task=task).code == 0
    proposal = cli.only("proposals")
    assert (proposal["statement"], tasks(cli)) == ("Use aware times.", [])
    assert (pattern in json.dumps(proposal["check"])) == is_taken


@pytest.mark.embedded_only
def test_a_review_starts_with_what_can_be_enforced_and_leaves_the_rest_waiting(cli):
    cli.ok("correct", SAID)
    loose = [lesson(statement=f"Mind detail {name}.") for name in "abcdefghijk"]
    answer(cli, *loose[:5], checked(), *loose[5:])
    done = cli.ok("review", "--limit", "2", stdin="f\ns\na\n")
    assert "1 approved, 0 dismissed, 11 still pending" in done.stdout
    rule = cli.only("rules")
    assert (rule["statement"], rule["shadow"]) == (STATEMENT, False)


@pytest.mark.embedded_only
def test_what_a_person_said_outright_is_proposed_whatever_the_reader_thinks(cli):
    cli.ok("correct", SAID)
    answer(cli, checked(lasting=False))
    assert cli.only("proposals")["statement"] == STATEMENT


@pytest.mark.embedded_only
def test_a_readers_revision_never_undoes_a_later_edit_of_the_rule(cli):
    cli.ok("correct", SAID)
    answer(cli, checked())
    rule_id = cli.approve(cli.only("proposals")["id"])
    cli.ok("correct", "the suite was red, so say it louder")
    answer(cli, lesson(same_as=rule_id[:8], statement="Test first!"))
    cli.ok("rules", "edit", rule_id, "--severity", "HIGH", "--reason", "It matters.")
    cli.ok("drain")
    assert cli.items("proposals") == []


@pytest.mark.embedded_only
def test_a_prompt_that_taught_nothing_elsewhere_erases_no_rule_here(cli, other, repository):
    cli.ok("init", "--agent", "claude", "--no-backfill")
    Agent(cli).hears("No, that's wrong. I told you the suite was red")
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    answer(other)
    answer(cli, checked())
    cli.approve(cli.only("proposals")["id"])
    cli.ok("import", "journal", "-", stdin=other.ok("export").stdout)
    assert cli.only("rules")["statement"] == STATEMENT
    assert "was red" not in cli.ok("export").stdout


@pytest.mark.embedded_only
def test_a_quotation_is_found_however_its_accents_are_encoded(cli):
    cli.ok("correct", "the caf\u00e9 suite was red")
    assert answer(cli, checked(quote="Cafe\u0301 suite")).code == 0
