import json
import sqlite3
from contextlib import closing

from tests.app.services.forget.marked import (
    MARKED_CODE,
    MARKER,
    assert_sound,
    fire,
    holders,
    marked_lesson,
    marked_preference,
    marked_utcnow,
)
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, lines, preference, remark, utcnows


def forget(cli, *what):
    return cli.ok("forget", *what, "--yes", "--json").json


def test_a_rule_that_others_support_stays_and_loses_the_forgotten_example(cli):
    repository = Repository(cli.folder)
    repository.commit({"a.py": ""})
    rule_id = cli.learn(marked_lesson())
    repository.stage({"marked.py": MARKED_CODE})
    cli.ok("check", "marked.py")
    cli.ok("check", "--diff")
    repository.git("rm", "-f", "marked.py")
    assert MARKER in cli.ok("rules", "show", rule_id).stdout
    assert holders(cli.folder / ".rulewheel")

    # While another connection is open, SQLite would leave the WAL as it is.
    with closing(sqlite3.connect(cli.home / "rulewheel.db")) as server:
        server.execute("SELECT count(*) FROM journal").fetchall()
        loss = forget(cli, "marked")
        assert holders(cli.home, cli.folder) == []

    cli.write({"new.py": MISTAKE})
    assert (loss["kept_rule_ids"], loss["erased_rule_ids"]) == ([rule_id], [])
    assert [finding["rule_id"] for finding in cli.findings("new.py")] == [rule_id]
    assert [one["id"] for one in cli.items("corrections")] == ["utcnow-2", "utcnow-1"]
    assert_sound(cli)


def test_a_rule_in_the_forgotten_words_is_erased_with_all_that_was_said_of_it(cli):
    Repository(cli.folder)
    rule_id = cli.learn([marked_preference()])
    cli.ok("rules", "edit", rule_id, "--statement", f"Run {MARKER}.", "--reason", f"{MARKER}!")
    kept = cli.learn([preference("npm", "pnpm")])

    loss = forget(cli, "marked-tool")

    assert loss["erased_rule_ids"] == [rule_id]
    assert cli.only("rules")["id"] == kept
    assert "Forgotten." in cli.ok("rules", "show", rule_id).stdout
    assert cli.run("rules", "restore", rule_id, "--reason", "Oops.").code == 1
    assert holders(cli.home, cli.folder) == []
    assert_sound(cli)


def test_what_the_hook_and_the_thesaurus_keep_of_it_goes_too(cli):
    Repository(cli.folder)
    cli = cli.using(background_drain="false")
    command = {"tool_name": "Bash", "tool_input": {"command": f"pip install {MARKER}"}}
    fire(cli, hook_event_name="PreToolUse", **command)
    fire(cli, hook_event_name="UserPromptSubmit", prompt=f"use {MARKER} instead of pip")
    cli.approve(cli.only("proposals")["id"])
    cli.ok("learn", "compile", "--output", str(cli.folder.parent / "thesaurus.json"))
    fire(cli, hook_event_name="PreToolUse", **command)
    fire(cli, hook_event_name="UserPromptSubmit", prompt=f"Never mention {MARKER} again.")
    assert len(holders(cli.home / "hooks")) >= 3
    assert holders(cli.home / "thesauri")

    assert forget(cli, "--containing", MARKER)["corrections"] == 2

    assert holders(cli.home, cli.folder) == []


def test_a_pending_proposal_lasts_as_long_as_enough_evidence_does(cli):
    cli.ingest(marked_lesson(others=3))

    forget(cli, "marked")
    left = cli.only("proposals")["evidence_correction_ids"]
    forget(cli, "utcnow-1")
    withdrawn = cli.items("proposals")
    cli.ingest(utcnows(1, first=4))

    assert (sorted(left), withdrawn) == (["utcnow-1", "utcnow-2", "utcnow-3"], [])
    assert cli.only("proposals")["cluster_size"] == 3
    assert holders(cli.home) == []
    assert_sound(cli)


def test_the_rest_of_an_erased_rules_evidence_is_proposed_again(cli):
    said = "Always run the whole test suite and the linter before you commit any change"
    marked = remark(0, f"{said} {MARKER}")
    cli.ingest([marked, *(remark(number, said) for number in (1, 2, 3))])
    proposal_id = cli.only("proposals")["id"]
    cli.ok("proposals", "edit", proposal_id, "--statement", marked["text"])
    cli.approve(proposal_id)

    forget(cli, "remark-0")

    assert (cli.items("rules"), cli.only("proposals")["statement"]) == ([], f"{said}.")
    assert holders(cli.home) == []
    assert_sound(cli)


def test_a_dismissed_proposal_and_its_reason_lose_the_words(cli):
    cli.ingest([marked_preference()])
    cli.ok("proposals", "dismiss", cli.only("proposals")["id"], "--reason", f"No {MARKER} here.")

    forget(cli, "--containing", MARKER.upper())

    assert cli.items("proposals") == []
    assert holders(cli.home) == []
    assert_sound(cli)


def test_what_still_waits_and_what_was_set_aside_go_too(cli):
    cli.ingest([marked_utcnow()], "--no-wait")
    cli.run("ingest", "-", "--no-wait", stdin=lines([marked_utcnow() | {"after": MARKED_CODE}]))
    assert len(cli.items("dead-letters")) == 1

    forget(cli, "marked")

    assert holders(cli.home) == []
    assert_sound(cli)


def test_the_same_source_does_not_bring_it_back(cli):
    rows = [{"text": f"Never mention {MARKER}."}, marked_utcnow()]
    cli.ingest(rows)
    forget(cli, "--containing", MARKER)

    again = cli.ingest(rows).json

    assert (again["added"], again["known"], holders(cli.home)) == (0, 2, [])


def test_it_is_on_the_record_and_may_be_repeated(cli):
    cli.learn(marked_lesson())
    forget(cli, "marked")
    digest = cli.digest()

    forget(cli, "marked")

    latest = cli.ok("audit", "--json").json["items"][0]
    assert (latest["action"], latest["actor"]) == ("corrections.forget", "maintainer")
    assert cli.digest() == digest


def test_it_says_what_would_go_and_changes_nothing_without_a_yes(cli):
    rule_id = cli.learn([marked_preference()])
    digest = cli.digest()

    dry = cli.ok("forget", "marked", "--dry-run")
    refused = [cli.run("forget", "marked", stdin=answer).code for answer in ("", "n\n")]

    assert f"Rule {rule_id[:8]} quotes it, so it is erased" in dry.stderr
    assert (refused, cli.digest()) == ([1, 1], digest)
    assert cli.ok("forget", "marked", stdin="y\n").stdout == "Forgot 1 correction.\n"
    assert "marked-tool  was forgotten before" in cli.ok("forget", "marked-tool", "--yes").stderr


def test_a_call_that_names_nothing_forgets_nothing(cli):
    cli.ingest(utcnows())
    calls = [(), ("utcnow",), ("utcnow-0", "--all"), ("--containing", " ")]
    calls += [("utcnow-0", "nowhere"), ("--containing", "nowhere")]

    assert [cli.run("forget", "--yes", *call).code for call in calls] == [2, 2, 2, 2, 1, 1]
    assert len(cli.items("corrections")) == 3


def test_an_export_carries_the_forgetting_to_a_new_home(cli, other):
    cli.learn(marked_lesson())
    cli.learn([marked_preference()])
    forget(cli, "marked", "marked-tool")

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    other.ingest([marked_utcnow()])

    assert (other.digest(), holders(other.home)) == (cli.digest(), [])
    assert_sound(other)


def test_a_later_export_makes_a_home_forget_what_an_earlier_one_brought(cli, other):
    cli.learn(marked_lesson())
    cli.learn([marked_preference()])
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    forget(cli, "marked", "marked-tool")

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)

    assert (len(other.items("rules")), holders(other.home)) == (1, [])
    assert_sound(other)


def test_a_journal_from_before_does_not_bring_it_back(cli, other):
    cli.ingest([marked_preference()])
    earlier = cli.ok("export").stdout
    other.learn([marked_preference()])
    forget(cli, "marked-tool")

    for journal in (earlier, other.ok("export").stdout):
        cli.ok("import", "journal", "-", stdin=journal)
        assert (cli.items("corrections"), holders(cli.home)) == ([], [])

    assert_sound(cli)
    assert MARKER not in json.dumps(cli.items("rules"))
