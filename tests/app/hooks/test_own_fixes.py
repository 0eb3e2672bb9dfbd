"""What `check --fix` changes in the agent's code is the rule's doing, and no person's."""

from tests.app.hooks.agents import NOW, UTCNOW, utcnow_rule


def test_a_fix_is_no_correction_and_proves_nothing_until_it_is_committed(agent, cli, repository):
    agent.follows(utcnow_rule())
    agent.writes("src/app.py", UTCNOW)
    agent.stops()

    cli.within(cli.folder / "src").ok("check", "--fix", "--unsafe-fixes")
    agent.hears("Next")

    assert (cli.folder / "src/app.py").read_text() == NOW
    assert cli.items("corrections") == []
    assert "open (obeyed)" in cli.ok("findings", "list").stdout
    repository.commit({"src/app.py": NOW})
    assert "true (kept)" in cli.ok("findings", "list").stdout


def test_a_persons_edit_just_before_a_fix_is_still_a_correction(agent, cli):
    agent.follows(utcnow_rule())
    agent.writes("app.py", UTCNOW + "print(seen())\n")
    cli.write({"app.py": UTCNOW + "log.info(seen())\n"})

    cli.ok("check", "--fix", "--unsafe-fixes")

    assert len(cli.items("corrections")) == 1
