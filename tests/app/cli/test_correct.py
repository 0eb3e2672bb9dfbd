import pytest


@pytest.mark.in_a_cluster_too
def test_a_correction_by_hand_is_proposed_at_once_and_said_again_adds_evidence(cli):
    first = cli.ok("correct", "use bun instead of npm")
    again = cli.ok("correct", "no, use bun", "--last-command", "npm ci", "--json").json

    assert "from 1 correction: Use `bun` instead of `npm`." in first.stdout
    assert again["correction_type"] == "tool-preference"
    assert [(p["id"], p["evidence_count"]) for p in again["proposals"]] == [
        (cli.only("proposals")["id"], 2)
    ]


def test_a_remark_is_proposed_without_its_secret_and_blank_text_is_a_wrong_call(cli):
    key = "sk-ant-api03-" + "Zk3vQ9xLm2" * 5

    assert "rulewheel review" in cli.ok("correct", f"don't paste {key} there").stderr
    assert key not in cli.ok("export").stdout
    assert cli.run("correct", " ").code == 2
    assert len(cli.items("corrections")) == 1
