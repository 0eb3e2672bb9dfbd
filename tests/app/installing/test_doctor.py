import json
import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.app.http.api import in_process
from tests.support.cli import Cli
from tests.support.repository import write_files
from tests.support.samples import preference
from tests.system.real_agents.clients import Machine

SETTINGS = ".claude/settings.json"


@pytest.fixture
def cli(machine: Machine) -> Cli:
    machine.cli.ok("init", "--agent=claude")
    return machine.cli


def faults(cli: Cli) -> dict[str, str]:
    """By check, all that is not well."""
    result = cli.run("doctor", "--json")
    checks = [check for check in result.json["checks"] if check["status"] != "ok"]
    assert result.code == any(check["status"] == "problem" for check in checks)
    assert result.json["ok"] == (result.code == 0)
    return {check["check"]: f"{check['status']}: {check['detail']}" for check in checks}


def fire(machine: Machine, payload: str | None = None) -> None:
    said = {"hook_event_name": "UserPromptSubmit", "prompt": "no, use uv instead of pip"}
    said |= {"session_id": "s", "cwd": str(machine.repository.path)}
    subprocess.run(
        ["rulewheel-hook", "claude"],
        input=(payload or json.dumps(said)).encode(),
        cwd=machine.repository.path,
        env=machine.environment,
        capture_output=True,
        check=True,
    )


def spool(cli: Cli) -> list[Path]:
    return list(cli.home.glob("hooks/*/spool/*"))


def test_a_repository_that_was_never_set_up_is_a_problem(machine: Machine) -> None:
    assert list(faults(machine.cli)) == ["agents", "bundle"]


def test_a_hook_that_has_not_fired_is_a_warning_until_it_does(machine, cli) -> None:
    assert faults(cli) == {"claude": "warning: The hook has never fired"}
    fire(machine)
    assert faults(cli) == {}


def test_each_reason_for_a_hook_not_to_run_is_named(machine: Machine, cli: Cli) -> None:
    whole = (cli.folder / SETTINGS).read_text()
    for text, cause in (
        (whole.replace('"Stop"', '"Stopp"'), "lacks the current hooks"),
        ("// mine\n" + whole, "not plain JSON"),
    ):
        cli.write({SETTINGS: text})
        assert cause in faults(cli)["claude"]
    assert "not plain JSON" in cli.ok("init").stderr
    cli.write({SETTINGS: whole})
    write_files(machine.home, {SETTINGS: '{"disableAllHooks": true}'})
    (machine.bin / "rulewheel-hook").unlink()
    found = faults(cli)
    assert "sets disableAllHooks" in found["claude"]
    assert found["programs"].startswith("problem: `rulewheel-hook` is not on the PATH")


def test_an_error_that_the_hook_swallowed_is_shown(machine: Machine, cli: Cli) -> None:
    fire(machine, "{not json")

    assert faults(cli)["hook-errors"].startswith("problem: 1 error this week")


def test_a_stuck_spool_is_shown_and_left_and_a_damaged_line_is_counted(machine, cli) -> None:
    fire(machine)
    (file,) = spool(cli)
    file.write_bytes(file.read_bytes() + b"\xff\n")
    os.utime(file, (time.time() - 3 * 86_400,) * 2)

    assert "stuck: 1 firing waiting, the oldest from 3 days ago" in faults(cli)["spool"]
    assert spool(cli) == [file]
    cli.run("drain")
    assert faults(cli)["spool"] == "warning: 1 line set aside in the last week"


def test_a_stale_a_damaged_and_an_ignored_bundle_are_shown(cli: Cli) -> None:
    cli.using(auto_sync="off").learn([preference()])
    assert "problem: Out of date" in faults(cli)["bundle"]
    cli.ok("sync")
    assert "bundle" not in faults(cli)
    cli.write({".gitignore": ".rulewheel/\n"})
    assert "Git ignores" in faults(cli)["bundle"]
    cli.write({".rulewheel/rules.json": "{"})
    assert "is damaged" in faults(cli)["bundle"]


def test_the_teams_server_is_asked_and_compared_with(cli: Cli, tmp_path: Path) -> None:
    project = (cli.folder / ".rulewheel/project").read_text().strip()
    team = Cli(tmp_path / "team", tmp_path / "elsewhere").using(project=project)
    team.learn([preference()])

    with in_process(team, tmp_path / "log") as api:
        found = faults(cli.using(server_url=str(api.base_url), server_token=api.secret))

    assert ("server" in found, "is behind the server" in found["bundle"]) == (False, True)


def test_a_server_or_a_database_that_does_not_answer_is_shown(cli: Cli) -> None:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        assert "cannot be reached" in faults(cli.using(server_url=f"http://{address}"))["server"]
        found = faults(cli.using(database_url=f"postgresql://me:hunter2@{address}/rules"))

    assert found["database"].startswith("problem")
    assert "hunter2" not in str(found)


def test_settings_that_are_wrong_or_not_trusted_are_shown_and_not_acted_on(cli: Cli) -> None:
    cli.write({"rulewheel.yaml": "similarty: 1\n"})
    assert "did you mean similarity" in faults(cli)["settings"]

    cli.write({"rulewheel.yaml": "model: openai:small\n"})
    assert "model is not trusted" in faults(cli)["settings"]
    assert "database" not in cli.run("doctor").stdout
    assert "rulewheel trust" in cli.run("mcp").stderr
    assert "Trusted rulewheel.yaml's model" in cli.ok("init").stderr
    assert "settings" not in faults(cli)
