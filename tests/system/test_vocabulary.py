"""Names and figures that scripts and settings rely on, through the command line."""

import json
import re

import pytest

from tests.app.destinations.team import Checkout
from tests.library.meta.steps import configure, fail_tool, step
from tests.support.samples import MISTAKE, day, lines, utcnows


def add(cli, *rule):
    return cli.approve(cli.ok("rules", "add", "--json", *rule).json["id"])


def health(cli, at):
    (rule,) = cli.using(at=day(at)).ok("report", "--json").json["items"]
    return rule["health"]


def test_health_is_the_mean_of_its_parts_and_decays_from_day_30_to_day_365(cli):
    add(cli.using(at=day(0)), "Keep functions short where possible.")

    assert health(cli, 30) == {
        "completeness": 0.25,
        "clarity": 0.75,
        "effectiveness": None,
        "freshness": 1,
        "activity": 0,
        "engagement": 1,
        "score": 60,
    }
    later = [health(cli, at) for at in (197, 365)]
    assert [(one["freshness"], one["engagement"]) for one in later] == [(0.5, 0.5), (0, 0)]


def test_activity_is_full_at_ten_evaluations_in_ninety_days(cli):
    cli, seen = cli.using(at=day(5)), []
    cli.learn(utcnows())
    for number in range(11):
        cli.write({"new.py": f"{MISTAKE}count = {number}\n"})
        cli.ok("check", "new.py")
        seen += [health(cli, 6)["activity"]] if number in (4, 10) else []

    assert (seen, health(cli, 96)["activity"], health(cli, 6)["completeness"]) == ([0.5, 1], 0, 1)


def test_each_relation_can_be_entered(cli):
    first, second = add(cli, "Keep commits small."), add(cli, "Name the units.")
    relations = {"REFINES", "OVERRIDES", "CONFLICTS_WITH", "DEPENDS_ON", "DERIVES_FROM", "SUCCEEDS"}

    for relation in relations:
        cli.ok("rules", "link", first, relation, second)

    links = cli.ok("rules", "show", first, "--json").json["links"]
    assert {link["relation"] for link in links} == relations


def test_each_modality_and_severity_can_be_given(cli):
    given = [("MUST", "LOW"), ("MUST_NOT", "MEDIUM"), ("SHOULD", "HIGH"), ("MAY", "CRITICAL")]
    given += [("INFO", "LOW")]

    for modality, severity in given:
        cli.ok("rules", "add", f"Be {modality}.", "--modality", modality, "--severity", severity)

    assert {(one["modality"], one["severity"]) for one in cli.items("proposals")} == set(given)


def test_a_meta_step_leaves_its_three_kinds_of_event_in_the_journal(cli):
    configure(
        cli, {"name": "high_fail_rate"}, {"name": "repeated_tool_failure", "severity": "warn"}
    )
    fail_tool(cli, 6)
    step(cli)

    events = map(json.loads, cli.ok("export").stdout.splitlines())
    found = {one["kind"]: one for event in events for one in event["data"].get("decisions", ())}

    evaluated = found["meta.rule.evaluated"]
    assert (evaluated["name"], evaluated["severity"]) == ("repeated_tool_failure", "fail")
    assert evaluated["details"]["most"] == 6
    assert found["meta.rule.skipped"]["reason"] == "no_observations"
    assert found["meta.rule.proposal_emitted"]["proposal_id"] == cli.only("proposals")["id"]


@pytest.mark.parametrize(
    ("row", "signal", "correction"),
    [
        ({"text": "that's wrong, the limit belongs in the handler"}, "calls_it_wrong", True),
        ({"text": "don't rename the worker, you broke the import"}, "prohibition", True),
        ({"text": "add a page", "after_edit": True}, "after_edit", False),
        ({"text": "add a page", "streak": 2}, "streak", False),
        ({"text": "refactor the parser module next"}, "fix_wording", False),
        (
            {"text": "add a page that lists all the orders of the last week"},
            "over_ten_words",
            False,
        ),
        ({"text": "go on"}, "under_four_words", False),
        ({"text": "/review no, use uv instead of pip"}, "not_typed", False),
        ({"text": "no, wait, ignore that, my mistake"}, "retraction", False),
    ],
)
def test_detect_names_the_signal_that_fired(cli, row, signal, correction):
    answer = cli.ok("detect", stdin=lines([row])).json

    assert (signal in answer["signals"], answer["correction"]) == (True, correction)


def test_trigger_keywords_pick_a_destination_and_the_rest_go_to_corrections(tmp_path):
    mine = Checkout.new(tmp_path)
    custom = {"name": "database", "path": "docs/database.md", "triggerKeywords": ["migration"]}
    mine.cli.write({"rulewheel.yaml": json.dumps({"destinations": [custom]})})

    files = {
        "docs/database.md": (mine.add("Name each migration."), "name-each-migration"),
        ".rulewheel/corrections.md": (mine.add("Name the units."), "name-the-units"),
    }

    for path, (rule_id, slug) in files.items():
        assert re.search(rf"<!--.*{rule_id[:8]}.*{slug}.*-->", mine.text(path))


def test_synonyms_in_a_curated_thesaurus_keep_their_one_id(cli):
    curated = {name: {"id": 1, "nterm": "bun install"} for name in ("npm i", "npm install")}
    cli.write({"curated.json": json.dumps({"name": "curated", "data": curated})})
    cli.ingest([{"original": "grep", "corrected": "rg", "correction_type": "tool-preference"}])

    cli.ok("learn", "compile", "--output", "out.json", "--merge-with", "curated.json")

    data = json.loads((cli.folder / "out.json").read_text())["data"]
    assert data["npm i"]["id"] == data["npm install"]["id"] != data["grep"]["id"]
    replaced = cli.ok("replace", "--thesaurus", "out.json", stdin="npm i && pnpm i | grep x")
    assert replaced.stdout == "bun install && pnpm i | rg x"
