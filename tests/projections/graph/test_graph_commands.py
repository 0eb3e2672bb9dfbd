import re

from tests.support.cli import Cli
from tests.support.samples import utcnow, utcnows

AWKWARD = 'a"] --> x["<b>`y`</b> %%{init}%% #35; $$z$$ \x1b[2J\u202e\nclick n0'


def add(cli: Cli, statement: str) -> str:
    return cli.approve(cli.ok("rules", "add", statement, "--json").json["id"])


def test_a_link_is_entered_shown_and_removed(cli: Cli):
    a, b = add(cli, "Keep commits small."), add(cli, "Name the units.")
    words = f"{a[:8]} DEPENDS_ON {b[:8]}"
    linked = cli.ok("rules", "link", a[:6], "depends-on", b[:6], "--reason", "Needs it.")
    assert linked.stdout == f"Linked: {words}.\n"
    assert f"{words} (by maintainer: Needs it.)" in cli.ok("rules", "show", b).stdout
    assert cli.ok("rules", "show", a, "--json").json["links"][0]["target_id"] == b
    removal = ("rules", "link", a, "DEPENDS_ON", b, "--remove")
    assert cli.ok(*removal).stdout == f"Unlinked: {words}.\n"
    assert cli.ok(*removal, "--json").json["was_linked"] is False
    assert cli.ok("rules", "show", a, "--json").json["links"] == []


def test_bad_calls_and_refusals_say_what_is_wrong(cli: Cli):
    a = add(cli, "Keep commits small.")
    for arguments, code, words in [
        (("rules", "link", a, "LIKES", a), 2, "one of REFINES"),
        (("rules", "link", a, "REFINES", a, "--reason", "x" * 1001), 2, "reason"),
        (("rules", "link", a, "REFINES", a), 1, "itself"),
        (("rules", "link", a, "REFINES", "zz"), 1, "has no rule zz"),
        (("graph", "lineage", "zz"), 1, "has no rule zz"),
        (("graph", "conflicts", "--json", "--format", "mermaid"), 2, "not both"),
    ]:
        result = cli.run(*arguments)
        assert (result.code, words in result.stderr) == (code, True), result


def test_a_learned_rule_is_traced_in_every_format(cli: Cli):
    rule = cli.learn(utcnows(repo="web"))
    assert "web  app/utcnow_0.py  [utcnow-0]" in cli.ok("graph", "lineage", rule[:6]).stdout
    as_json = cli.ok("graph", "lineage", rule, "--json")
    assert as_json == cli.ok("graph", "lineage", rule, "--format", "json")
    assert len(as_json.json["corrections"]) == 3
    assert cli.ok("graph", "lineage", rule, "--format", "mermaid").stdout.count("-->") == 4
    assert cli.ok("graph", "hotspots").stdout.split()[4:] == ["3", "web", "app", rule[:8]]


def test_an_empty_project_says_so_beside_its_data(cli: Cli):
    for question in ("conflicts", "hotspots"):
        result = cli.ok("graph", question)
        assert (result.stdout, bool(result.stderr)) == ("", True)
        assert cli.ok("graph", question, "--json").json == {"items": [], "total": 0}


def test_users_text_stays_in_its_label_and_off_the_terminal(cli: Cli):
    cli.ingest([utcnow(0, repo='r"]\u202e', path='x"]|<i>\u202e/a.py')])
    a, b = add(cli, AWKWARD), add(cli, "Name the units.")
    cli.ok("rules", "link", a, "CONFLICTS_WITH", b, "--reason", AWKWARD)
    label = r'"([\w .,/()-]|#\d+;)*"'
    line = re.compile(rf"  n\d+([\[(]+{label}[\])]+| <?-->\|[A-Z_]+\| n\d+)")
    for question in (("lineage", a), ("conflicts",), ("hotspots",)):
        head, *rest = cli.ok("graph", *question, "--format", "mermaid").stdout.splitlines()
        assert head == "flowchart LR"
        assert rest
        assert all(map(line.fullmatch, rest)), rest
        for form in ("text", "json", "mermaid"):
            printed = cli.ok("graph", *question, "--format", form).stdout
            assert printed.replace("\n", "").isprintable()
