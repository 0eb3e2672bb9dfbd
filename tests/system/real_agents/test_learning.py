import pytest

from tests.support.marks import long
from tests.support.samples import preference
from tests.system.real_agents.clients import ClaudeCode, Codex, Gemini, Machine


def test_with_only_the_plugin_a_typed_correction_changes_the_next_command(machine) -> None:
    claude, cli = ClaudeCode(machine), machine.cli
    claude.install_again()

    claude.converse("No, use pnpm instead of npm.", claude.shell("npm ls"))
    proposal = cli.only("proposals")
    assert (proposal["statement"], machine.ran()) == ("Use `pnpm` instead of `npm`.", ["npm ls"])
    cli.approve(proposal["id"])
    model = claude.converse(
        f"/rulewheel:rulewheel show {proposal['id']}", claude.shell("npm install")
    )

    assert machine.ran() == ["npm ls", "pnpm install"]
    assert f"The request: show {proposal['id']}" in model.told(0)
    cli.ok("import", "transcripts")
    assert len(cli.items("corrections")) == 1
    assert "The hook last fired" in cli.ok("doctor").stdout


@pytest.mark.parametrize("kind", [ClaudeCode, *long(Gemini)])
def test_with_rulewheel_gone_work_goes_on_and_the_plugin_says_why(machine: Machine, kind) -> None:
    client = kind(machine)
    machine.cli.ok("init", "--agent", client.name)
    machine.cli.learn([preference("npm", "pnpm")])
    client.install_again()
    for name in ("rulewheel", "rulewheel-hook"):
        (machine.bin / name).unlink()

    model = client.converse("Install it.", client.shell("npm install"))

    assert machine.ran() == ["npm install"]
    assert "Rulewheel is not installed, so no rule is enforced" in machine.shown
    assert "rulewheel-hook" not in model.told(0) + model.told(1)


@pytest.mark.long
def test_the_doctor_notices_that_codex_was_used_without_consent_to_the_hooks(machine) -> None:
    machine.cli.ok("init", "--agent=codex")

    model = Codex(machine).converse("$rulewheel list", consent=False)
    result = machine.cli.run("doctor")

    assert "rulewheel proposals list" in model.told(0)
    assert result.code == 1
    assert "The hook has never fired, yet there was a chat" in result.stdout
