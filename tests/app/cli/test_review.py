import pytest

from tests.support.cli import Cli
from tests.support.samples import mixed, utcnows
from tests.support.terminal import in_a_terminal

pytestmark = pytest.mark.embedded_only


def test_each_key_decides_one_proposal(cli: Cli) -> None:
    cli.ingest(mixed())
    keys = "?\ne\nSay it better.\n\na\nd\nNot ours.\ns\nq\n"
    assert "1 approved, 1 dismissed, 2 still pending" in cli.ok("review", stdin=keys).stdout
    assert cli.only("rules")["statement"] == "Say it better."
    assert [one["reason"] for one in cli.items("proposals", "--status", "dismissed")] == [
        "Not ours."
    ]


def test_the_end_of_input_approves_nothing(cli: Cli) -> None:
    cli.ingest(utcnows())
    assert "0 approved, 0 dismissed, 1 still pending" in cli.ok("review").stdout


def test_on_a_terminal_diffs_are_coloured_and_one_key_approves(cli: Cli) -> None:
    cli.ingest(utcnows())
    cli.variables.update(TERM="xterm", NO_COLOR="")
    shown = in_a_terminal(cli, ["review"], {b"[q]uit": b"a"})
    assert b"\x1b[31m" in shown
    assert cli.only("rules")["approved_by"] == "maintainer"


def test_a_card_leaves_what_holds_for_any_rule_to_the_legend(cli: Cli) -> None:
    cli.ingest(utcnows())
    shown = in_a_terminal(cli, ["review"], {b"[q]uit": b"q"})
    assert b"Back-test" in shown
    assert b"--enforce" not in shown


def test_an_empty_review_says_where_proposals_come_from(cli: Cli) -> None:
    assert "rulewheel correct" in cli.ok("review").stderr


def test_a_correction_says_when_its_proposal_has_no_check(cli: Cli) -> None:
    assert "no check" in cli.ok("correct", "why did you push when the suite was red?").stdout
    assert "no check" not in cli.ok("correct", "use pnpm instead of npm").stdout


@pytest.mark.usefixtures("repository")
def test_a_rule_that_gives_way_is_named_when_it_is_approved_or_left_out(cli: Cli) -> None:
    def enforce(said: str) -> str:
        cli.ok("correct", said)
        return cli.ok("review", stdin="f\n").stderr

    assert "gives way" not in enforce("Always run `npm test` before you push.")
    told = enforce("use pnpm instead of npm")
    assert "It is not in force. Edit or retire one of the two." in told
    assert "files in .rulewheel/" in told
    assert "gives way" not in enforce("Never edit History.md")
    assert "Left out: " in cli.ok("packs", "export", "../house").stderr
