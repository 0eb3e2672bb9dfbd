"""Pending proposals as the first release drafted them."""

from contextlib import closing

import pytest

from rulewheel.domain.proposals import Proposal
from rulewheel.events.decisions import ProposalDrafted
from rulewheel_app.config.settings import Settings
from tests.library.learning.test_public_rules import LOOKUP, PASSWORD, committed
from tests.support.pipeline import PROJECT, Pipeline
from tests.support.repository import Repository

WRONG, RIGHT = (f'smtp.login("bot", {value})' for value in (f'"{PASSWORD}"', LOOKUP))


@pytest.mark.parametrize("constraints", [{}, {"A": {"regex": f"^[\"']{PASSWORD}[\"']$"}}])
def test_a_check_for_any_string_or_for_a_password_is_offered_as_guidance(cli, constraints):
    cli = cli.using(project=PROJECT)
    Repository(cli.folder)
    rule = {"language": "python", "rule": {"pattern": "$A", "kind": "string"}, "fix": LOOKUP}
    content = {
        "statement": f"Write code like `{RIGHT}`, not like `{WRONG}`.",
        "examples": [{"path": "a.py", "wrong": WRONG, "right": RIGHT}],
        "check": {"kind": "code", "rules": [rule | {"constraints": constraints}]},
    }
    with closing(Pipeline(Settings(home=cli.home, embedder="none"))) as pipeline:
        draft = {"content": content, "confidence": 1}
        proposal = Proposal(id="earlier", cluster_id=None, draft=draft, created_at=pipeline.now)
        with pipeline.store.writing(PROJECT) as writer:
            writer.decide([ProposalDrafted(proposal=proposal)], pipeline.now)
    cli.write({"a.py": f'print("hello")\n{WRONG}\n'})

    assert cli.only("proposals")["check"]["kind"] == "guidance"
    commands = ["proposals list --json", "proposals show earlier", "check --pending --fix ."]
    said = [cli.run(*command.split()).stdout for command in commands]
    assert (cli.folder / "a.py").read_text() == f'print("hello")\n{WRONG}\n'
    (cli.folder / "a.py").unlink()
    cli.approve("earlier")

    assert cli.only("rules")["check"]["kind"] == "guidance"
    assert PASSWORD not in str([said, cli.only("rules"), committed(cli)])
