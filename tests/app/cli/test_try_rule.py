import json

import pytest

from tests.support.cli import Cli
from tests.support.samples import preference, utcnows

pytestmark = pytest.mark.embedded_only

TESTED = """
kind: require
before: [{run: git push}, finish]
needs: {run: pytest}
since: {write: "src/**"}
stops: [git push, [{write: src/a.py}, finish]]
allows: [[pytest, git push]]
"""


def outcomes(cli: Cli, *arguments: str, stdin: str = "") -> list[str]:
    tried = cli.ok("rules", "test", "--json", *arguments, stdin=stdin).json
    return [trial["outcome"] for trial in tried["trials"]]


def test_a_check_is_tried_on_its_own_episodes_on_commands_and_on_steps(cli: Cli) -> None:
    cli.write({"check.yaml": TESTED})
    assert outcomes(cli, "check.yaml") == ["denied", "held", "allowed"]
    assert outcomes(cli, "check.yaml", "pytest", "git push") == ["allowed"]
    steps = "[{run: pytest, exit: 1}, git push]"
    said = cli.ok("rules", "test", "check.yaml", "--episode", "-", stdin=steps).stdout
    assert "It would be denied. Run `pytest` again, until it passes." in said


def test_a_check_that_fails_its_own_episode_is_shown_which(cli: Cli) -> None:
    cli.write({"check.yaml": TESTED.replace("[[pytest, git push]]", "[git push -u]")})
    result = cli.run("rules", "test", "check.yaml")
    assert (result.code, result.stdout.count("WRONG: the check must allow this.")) == (1, 1)


def test_a_rule_of_any_kind_is_tried_and_nothing_is_run_or_recorded(cli: Cli) -> None:
    code, command = cli.learn(utcnows()), cli.learn([preference("npm", "pnpm")])
    before = cli.digest()
    assert outcomes(cli, command[:8], "npm install") == ["rewritten"]
    assert outcomes(cli, command, "echo npm install") == ["allowed"]
    assert outcomes(cli, code, "echo 'a = datetime.utcnow()' > a.py") == ["advised"]
    assert (cli.digest(), (cli.folder / "a.py").exists()) == (before, False)


def test_bad_steps_and_a_missing_file_are_wrong_calls(cli: Cli) -> None:
    cli.write({"check.yaml": TESTED})
    result = cli.run("rules", "test", "check.yaml", "--episode", "-", stdin="{ran: ls}")
    assert (result.code, "is no step" in result.stderr) == (2, True)
    assert "cannot read none.yaml" in cli.run("rules", "test", "none.yaml").stderr


def test_json_is_read_with_its_tabs_and_escapes(cli: Cli) -> None:
    check = {"kind": "forbid", "action": {"commit": {"message": "🤖"}}}
    check |= {"stops": ["git commit -m 🤖"], "allows": ["git commit -m a"]}
    cli.write({"check.json": json.dumps(check, indent="\t")})
    assert outcomes(cli, "check.json", "git commit -m 'By 🤖'") == ["denied"]


@pytest.mark.parametrize(
    ("text", "cause"), [("", "is empty"), (TESTED.replace("git push", "git\xa0push"), "no-break")]
)
def test_a_check_that_could_match_nothing_is_refused(cli: Cli, text: str, cause: str) -> None:
    cli.write({"check.yaml": text})
    assert cause in cli.run("rules", "test", "check.yaml").stderr
