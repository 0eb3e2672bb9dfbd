import pytest

from tests.support.cli import Cli

pytestmark = pytest.mark.embedded_only

PRINT = "--pattern", "print($A)", "--language", "python", "--fix", "log($A)"


def test_a_written_rule_is_tested_approved_shown_found_and_run(cli: Cli) -> None:
    example = "--wrong", "print(1)", "--right", "log(1)"
    proposal = cli.ok("rules", "add", "Use the logger.", *PRINT, *example, "--json").json
    assert proposal["backtest"]["caught"] == 1
    assert cli.items("rules") == []
    rule_id = cli.ok("proposals", "approve", proposal["id"], "--json").json["rule_id"]
    assert "print($A)" in cli.ok("rules", "show", rule_id[:8]).stdout
    assert "«logger»" in cli.ok("rules", "search", "logg").stdout
    assert cli.ok("rules", "search", "absent", "--json").json == {"items": [], "total": 0}
    cli.write({"a.py": "print(2)\n"})
    assert [finding["rule_id"] for finding in cli.findings("a.py")] == [rule_id]


def test_a_command_without_a_replacement_asks_for_one(cli: Cli) -> None:
    result = cli.run("rules", "add", "Never force a push.", "--command", "git push --force")
    assert (result.code, "--command needs --fix" in result.stderr) == (2, True)


def test_a_check_that_cannot_run_is_a_wrong_call(cli: Cli) -> None:
    cli.write({"check.yaml": "language: python\nrule: 7\n"})
    for options in (
        ("--pattern", "print($A)"),
        ("--pattern", "x", "--language", "absent"),
        ("--literal", "a", "--command", "b"),
        ("--check-file", "check.yaml"),
        ("--wrong", "a"),
    ):
        assert cli.run("rules", "add", "A rule.", *options).code == 2, options
    assert cli.items("proposals") == []
