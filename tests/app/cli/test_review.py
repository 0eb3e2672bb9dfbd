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
