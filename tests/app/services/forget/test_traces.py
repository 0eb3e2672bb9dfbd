"""What is derived from a rule at second hand, and the ways by which it could come back."""

import pytest

from tests.app.services.forget.marked import (
    MARKER,
    assert_sound,
    holders,
    marked_lesson,
    marked_preference,
)
from tests.library.meta.steps import configure, fail_tool, step
from tests.support.repository import Repository
from tests.support.samples import day, lines, preference, remark


@pytest.mark.parametrize("blocked", [False, True])
def test_the_meta_loops_record_loses_the_words(cli, blocked):
    rule_id = cli.using(at=day(1)).learn([marked_preference()])
    later = cli.using(at=day(200))
    configure(cli, {"name": "idle_rule"}, {"name": "repeated_tool_failure", "severity": "fail"})
    fail_tool(later, 6 * blocked)
    step(later, code=int(blocked))
    assert f"Retire: Use `{MARKER}`" in cli.ok("export").stdout

    assert later.ok("forget", "marked-tool", "--yes", "--json").json["erased_rule_ids"] == [rule_id]

    assert (holders(cli.home), cli.items("proposals")) == ([], [])
    assert_sound(cli)


def test_an_erased_rule_conflicts_with_nothing(cli):
    cli.learn([marked_preference()])
    cli.learn([preference("pip", "uv")])
    assert "CONFLICTS_WITH" in cli.ok("export").stdout

    cli.ok("forget", "marked-tool", "--yes")

    shown = cli.ok("graph", "lineage", cli.only("rules")["id"], "--json").stdout
    assert ("CONFLICTS_WITH" in shown, holders(cli.home)) == (False, [])
    assert_sound(cli)


def test_a_teammates_older_journal_does_not_write_the_example_back(cli, other):
    cli = cli.using(project="shop")
    teammate = other.using(project="shop").within(cli.folder)
    Repository(cli.folder)
    cli.learn(marked_lesson())
    cli.ok("sync")
    teammate.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    cli.ok("forget", "marked", "--yes")
    cli.ok("sync")

    teammate.run("sync")

    assert holders(cli.folder) == []


def test_two_homes_agree_once_one_has_imported_the_others_forgetting(cli, other):
    cli.learn(marked_lesson())
    cli.learn([marked_preference()])
    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)
    other.ok("learn", "compile", "--output", str(other.home.parent / "thesaurus.json"))
    cli.ok("forget", "marked", "marked-tool", "--yes")

    other.ok("import", "journal", "-", stdin=cli.ok("export").stdout)

    assert (other.digest(), holders(other.home)) == (cli.digest(), [])


def test_a_part_of_a_sentence_without_spaces_is_a_quotation(cli):
    cli.ingest([remark(0, "永远不要在日志里提到张三丰的名字")])
    cli.ok("proposals", "edit", cli.only("proposals")["id"], "--statement", "不得提到张三丰")
    cli.approve(cli.only("proposals")["id"])

    cli.ok("forget", "remark-0", "--yes")

    assert "张三丰" not in cli.ok("export").stdout


def test_a_signals_name_is_not_text_that_a_correction_holds(cli):
    said = {"type": "user", "sessionId": "s", "message": {"content": "use uv, not pip"}}
    cli.write({"chat.jsonl": lines([said])})
    cli.ok("import", "transcripts", "chat.jsonl")
    assert '"pair"' in cli.ok("export").stdout

    assert cli.run("forget", "--containing", "pair", "--yes").code == 1
    assert len(cli.items("corrections")) == 1


def test_a_mistyped_project_is_not_reported_as_forgotten(cli):
    cli.using(project="shop").ingest([preference()])

    results = [cli.run("--project", "shpo", "forget", "--all", "--yes") for _ in range(2)]

    assert [(one.code, "no project shpo" in one.stderr) for one in results] == [(1, True)] * 2
    assert [cli.run("--project", "shop", "forget", "--all", "-y").code for _ in range(2)] == [0, 0]


def test_the_command_that_it_reacted_to_leaves_the_record_of_failures(cli):
    command = f"deploy --to {MARKER}"
    configure(cli, {"name": "repeated_tool_failure"})
    fail_tool(cli, 6, command)
    step(cli)
    cli.ok("correct", "that was the wrong target", "--last-command", command)

    cli.ok("forget", "--containing", MARKER, "--yes")

    assert holders(cli.home) == []
    assert_sound(cli)


def test_a_forgotten_project_refuses_an_event_that_it_had_set_aside(cli, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("rulewheel_streams.processors.corrections.edits_of", None)
        cli.run("ingest", "-", stdin=lines([marked_preference()]))
    assert len(cli.items("dead-letters")) == 1
    cli.ok("forget", "--all", "--yes")

    assert (cli.ingest([marked_preference()]).json["added"], holders(cli.home)) == (0, [])
