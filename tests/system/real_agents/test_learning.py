from tests.support.samples import preference
from tests.system.real_agents.clients import ClaudeCode, Codex, Machine


def test_a_typed_correction_becomes_a_proposal_and_then_changes_the_next_command(machine) -> None:
    claude, cli = ClaudeCode(machine), machine.cli
    cli.ok("init", "--agent=claude")

    claude.converse("No, use pnpm instead of npm.", claude.shell("npm ls"))
    proposal = cli.only("proposals")
    assert (proposal["statement"], machine.ran()) == ("Use `pnpm` instead of `npm`.", ["npm ls"])
    cli.approve(proposal["id"])
    model = claude.converse(f"/rulewheel show {proposal['id']}", claude.shell("npm install"))

    assert machine.ran() == ["npm ls", "pnpm install"]
    assert f"The request: show {proposal['id']}" in model.told(0)
    cli.ok("import", "transcripts")
    assert len(cli.items("corrections")) == 1


def test_claude_works_on_when_rulewheel_is_gone(machine: Machine) -> None:
    claude = ClaudeCode(machine)
    machine.cli.ok("init", "--agent=claude")
    machine.cli.learn([preference("npm", "pnpm")])
    for name in ("rulewheel", "rulewheel-hook"):
        (machine.bin / name).unlink()

    model = claude.converse("Install it.", claude.shell("npm install"))

    assert machine.ran() == ["npm install"]
    assert "rulewheel-hook" not in model.told(0) + model.told(1)


def test_the_doctor_notices_that_codex_was_used_without_consent_to_the_hooks(machine) -> None:
    machine.cli.ok("init", "--agent=codex")

    model = Codex(machine).converse("$rulewheel list", consent=False)
    result = machine.cli.run("doctor")

    assert "rulewheel proposals list" in model.told(0)
    assert result.code == 1
    assert "The hook has never fired, yet there was a chat" in result.stdout
