"""With a team's server and a token, the commands work on the team's journal."""

import pytest
from structlog.testing import capture_logs

from tests.app.destinations.team import NO_EVAL, NO_PRINT, Checkout
from tests.app.http.api import bearer, in_thread
from tests.support.cli import Cli
from tests.support.samples import MISTAKE, timeout, utcnows

WHY = ("--reason", "The team agreed.")
SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


@pytest.fixture
def office(tmp_path):
    return Cli(tmp_path / "server", tmp_path / "office").using(project="shop")


@pytest.fixture
def laptop(office, tmp_path):
    """By role, a person in one clone."""
    clone = Checkout.new(tmp_path / "laptop")
    clone.inherit()

    def as_a(role, project="shop"):
        token = bearer(office, f"{role}-of-{project}", role, project)["Authorization"].split()[1]
        settings = {"server_url": api.base_url, "server_token": token, "background_drain": "off"}
        return Checkout(clone.cli.using(**settings), clone.repository)

    with capture_logs(), in_thread(office.home) as api:  # or they would mix with the output
        yield as_a


def test_a_maintainer_reviews_looks_after_rules_and_reports(office, laptop):
    office.ingest([*utcnows(), *map(timeout, range(3))])
    lead = laptop("maintainer")
    cli, first = lead.cli, lead.cli.items("proposals")[0]["id"]
    assert "not been shown" in cli.run("proposals", "approve", first).stderr
    cli.ok("proposals", "show", first[:8])
    office.ok("proposals", "edit", first, "--statement", "Changed meanwhile.")
    assert cli.run("proposals", "approve", first).code == 1

    assert "1 approved, 1 dismissed" in cli.ok("review", stdin="a\nd\nNo.\n").stdout
    rule = lead.add(f"Do not print {SECRET}.", *NO_PRINT[1:])
    cli.ok("rules", "edit", rule[:8], "--severity", "HIGH", *WHY)
    cli.ok("rules", "promote", rule, *WHY)
    cli.ok("rules", "pause", rule, "--for", "1d", "--everyone")
    cli.ok("rules", "link", rule, "DEPENDS_ON", office.items("rules")[0]["id"])

    for command in ("rules list", "report", "audit", "recurrence", f"rules show {rule}"):
        theirs, ours = (one.ok(*command.split(), "--json").json for one in (office, cli))
        assert set(ours) == set(theirs)
        assert len(ours.get("items", ())) == len(theirs.get("items", ()))
    assert cli.items("rules") == office.items("rules")
    assert office.ok("audit", "--json").json["items"][0]["actor"] == "maintainer-of-shop"
    assert cli.ok("rules", "search", "print", "--json").json["total"] == 1
    assert "maturity: stable" in lead.text(f".rulewheel/rules/{rule}.yaml")
    assert SECRET not in office.ok("export").stdout
    assert cli.run("rules", "show", "ffff").code == 1


def test_a_token_does_only_what_its_role_and_its_project_allow(office, laptop):
    rule = office.learn(utcnows())
    office.write({"new.py": MISTAKE})
    office.ok("check", "new.py")
    reader, producer = laptop("reader").cli, laptop("producer").cli
    stranger = laptop("maintainer", "other").cli
    finding = reader.only("findings")["id"]

    assert reader.ok("report", "--json").json["total"] == 1
    for cli, command, cause in (
        (reader, ("rules", "retire", rule, *WHY), "needs the role maintainer"),
        (reader, ("findings", "judge", finding, "false"), "needs the role maintainer"),
        (producer, ("proposals", "list"), "needs the role reader"),
        (stranger, ("report",), "not for project shop"),
    ):
        refused = cli.run(*command)
        assert (refused.code, cause in refused.stderr) == (1, True)
    assert "Only the rules on this machine" in producer.ok("rules", "list").stderr
    assert office.only("rules")["id"] == rule


def test_a_call_with_a_count_out_of_bounds_is_a_wrong_call(office):
    with capture_logs(), in_thread(office.home) as api:
        for name, given in (
            ("audit_log", {"offset": 10**30}),
            ("list_findings", {"limit": -1}),
            ("search_documents", {"query": {"text": "print", "limit": 10**30}}),
        ):
            assert api.post(f"calls/{name}", json=given).status_code == 422


def test_a_committed_rule_that_the_server_lacks_is_changed_in_the_clone(office, laptop):
    lead = laptop("maintainer")
    rule = Checkout(lead.cli.using(server_url=""), lead.repository).add(*NO_EVAL)

    lead.cli.ok("rules", "promote", rule, *WHY)

    assert (lead.cli.only("rules")["maturity_level"], office.items("rules")) == ("stable", [])
    lead.cli.ok("rules", "pause", rule, "--for", "1d", "--everyone")
    assert "(paused)" in lead.cli.ok("rules", "list").stdout
    assert "Not measured: 1 rule" in lead.cli.ok("report", "--format", "markdown").stderr
    lead.cli.ok("rules", "resume", rule)
    assert "(paused)" not in lead.cli.ok("rules", "list").stdout


def test_a_personal_rule_and_its_findings_never_reach_the_server(office, laptop):
    office.ingest(utcnows())
    cli, proposal = laptop("maintainer").cli, office.only("proposals")["id"]
    cli.ok("proposals", "show", proposal)
    rule = cli.ok("proposals", "approve", proposal, "--personal", "--json").json["rule_id"]
    cli.write({"new.py": MISTAKE})

    assert [one["rule_id"] for one in cli.findings("new.py")] == [rule]
    producer = laptop("producer").cli
    producer.ok("findings", "judge", cli.items("findings", "--rule", rule)[0]["id"], "true")
    cli.ok("rules", "pause", rule)
    producer.ok("drain")
    assert cli.only("rules")["level"] == "personal"
    assert office.only("proposals")["id"] == proposal
    assert rule not in office.ok("export").stdout


def test_a_change_is_previewed_and_waits_for_a_teammates_to_be_read(office, laptop):
    rule, cli = office.learn(utcnows()), laptop("maintainer").cli
    cli.ok("rules", "show", rule)
    office.ok("rules", "promote", rule, *WHY)
    assert "promoted it" in cli.run("rules", "retire", rule, *WHY).stdout
    assert "catches 0 of 3" in cli.run("rules", "edit", rule, "--guidance", *WHY).stdout
    cli.change("edit", rule, "--guidance", *WHY)
    cli.change("restore", rule, "--to", "1", *WHY)
    assert "Version 3" in cli.ok("rules", "history", rule).stdout
    assert office.only("rules")["check"]["kind"] == "code"


def test_an_edit_under_ones_own_token_is_read_first_if_it_was_made_elsewhere(office, laptop):
    office.ingest(utcnows())
    proposal, cli = office.only("proposals")["id"], laptop("maintainer").cli
    cli.ok("proposals", "edit", proposal, "--statement", "Mine.")
    name = office.ok("audit", "--json").json["items"][0]["actor"]
    office.using(actor=name).ok("proposals", "edit", proposal, "--statement", "Theirs.")
    refused = cli.run("proposals", "dismiss", proposal)
    assert (refused.code, "Theirs." in refused.stdout) == (1, True)
    rule = cli.approve(proposal)
    office.using(actor=name).ok("rules", "edit", rule, "--statement", "Again.", *WHY)
    assert "+ Again." in cli.run("rules", "retire", rule, *WHY).stdout

    cli.write({".rulewheel/rules/brief.yaml": "statement: Be brief.\n"})
    assert cli.ok("rules", "show", "brief", "--json").json["approved_at"] is None
