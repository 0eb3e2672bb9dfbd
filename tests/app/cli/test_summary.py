import shlex

import pytest
from markdown_it import MarkdownIt

from tests.app.http.api import bearer, in_thread
from tests.support.cli import Cli
from tests.support.samples import MISTAKE, day, timeout, utcnow, utcnows

pytestmark = pytest.mark.embedded_only


def summary(cli: Cli, *options: str) -> str:
    return " ".join(cli.ok("report", "--format", "summary", *options).stdout.split())


def add(cli: Cli, statement: str, *options: str) -> str:
    return cli.approve(cli.ok("rules", "add", *options, "--json", "--", statement).json["id"])


def test_an_empty_project_gets_no_claim_and_a_way_to_begin(cli: Cli) -> None:
    said = summary(cli)
    assert ("caught" in said, "$ rulewheel init" in said) == (False, True)
    assert "only what this machine recorded" in said
    assert "$ rulewheel init" not in cli.ok("--personal", "report").stdout
    for wrong in ("--since soon", "--since 2999-01-01", "--json --format markdown"):
        assert cli.run("report", *wrong.split()).code == 2


def test_only_a_finding_judged_true_is_caught_and_false_ones_are_a_cost(cli: Cli) -> None:
    rule = cli.using(at=day(10)).learn(utcnows())
    cli.write({f"app/m{number}.py": MISTAKE for number in range(5)})
    early, late = cli.using(at=day(11)), cli.using(at=day(30))
    early.ok("check", "app")
    assert "No mistake is known to have been caught" in summary(late)
    assert "5 findings are unjudged" in summary(late)

    for finding, word in zip(cli.items("findings"), ["true", *["false"] * 3], strict=False):
        cli.using(at=day(12)).ok("findings", "judge", finding["id"], word)
    said, whole = summary(late), late.ok("report", "--json").json
    assert [whole["items"][0][f"{word}_findings"] for word in ("true", "false")] == [1, 3]
    assert "1 finding was judged true, and 3 false" in said
    assert "3 of its 4 judged findings were false" in said
    assert "flagged anything in this period" in summary(late, "--since", "1w")
    assert "1 mistake was caught since" in summary(late, "--since", "20d")
    for section in whole["summary"]["sections"]:
        for command in filter(None, (line["command"] for line in section["lines"])):
            late.ok(*shlex.split(command)[1:])
    table = late.ok("report", "--format", "table").stdout
    assert table.startswith("ID ")
    assert late.ok("report").stdout.endswith(table)

    late.ok("rules", "retire", rule, "--reason", "It is noisy.")
    assert "1 true, 3 false, 1 unjudged" in summary(late)


def test_a_fall_is_claimed_only_with_its_interval_and_a_return_is_named(cli: Cli) -> None:
    cli.ingest(utcnows(8))
    cli.using(at=day(20)).approve(cli.only("proposals")["id"])
    cli.write({"app.py": "x = 1\n"})
    cli.using(at=day(21)).ok("check", "app.py")
    later = cli.using(at=day(60))
    assert "Too little data for 1 rule" in summary(later)
    cli.ingest(timeout(number) for number in [*range(12), *range(21, 45)])
    assert "8 times beside 12 other corrections" in summary(later)
    assert "0.00 to 0.29 times what it was" in summary(later)
    cli.ingest([utcnow(50)])
    assert "became rarer, but has not stopped" in summary(later)


def test_many_troubled_rules_make_a_short_summary_that_a_reader_can_fetch(cli: Cli) -> None:
    early, late = cli.using(at=day(1)), cli.using(at=day(50))
    rules = [add(early, f"Avoid tool{n}.", "--literal", f"tool{n}") for n in range(6)]
    early.ok("rules", "link", rules[0], "CONFLICTS_WITH", rules[1])
    said = summary(late)
    assert (said.count("has not been run"), "3 more rules are unused" in said) == (3, True)
    assert ("These conflict" in said, said.count("$ rulewheel doctor")) == (True, 1)
    with in_thread(cli.home) as api:
        api.headers.update(bearer(cli, "lead", "reader"))
        served = api.read("report/summary")
        assert served["headline"] == late.ok("report", "--json").json["summary"]["headline"]
        assert served["headline"] in api.get("/report").text
        assert api.get("/api/v1/report/summary?since=soon").status_code == 422


def test_a_statement_stays_text_in_markdown(cli: Cli) -> None:
    statement = "Ask @all #1 <b>x</b> ![a](b) **c** `d`@e `` ` `` www.f.example\n# g `use h`."
    add(cli.using(at=day(1)), statement)
    markdown = cli.using(at=day(50)).ok("report", "--format", "markdown").stdout
    parts = [part for block in MarkdownIt().parse(markdown) for part in block.children or ()]
    assert {part.type for part in parts} == {"text", "code_inline", "hardbreak"}
    prose = "".join(part.content for part in parts if part.type == "text")
    assert not [mark for mark in ("@", "#", "www.") if mark in prose]
    assert {"@all", "use h"} <= {part.content for part in parts if part.type == "code_inline"}
