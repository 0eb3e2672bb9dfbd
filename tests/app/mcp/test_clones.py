from pathlib import Path

from tests.app.mcp.client import add_rule, over_stdio
from tests.support.cli import Cli
from tests.support.repository import Repository
from tests.support.samples import MISTAKE, utcnows


def test_a_fresh_clone_serves_the_committed_rules(cli: Cli, tmp_path: Path) -> None:
    rule_id = cli.learn(utcnows())
    for old, new in (("npm", "pnpm"), ("pnpm", "npm")):
        add_rule(cli, f"Use {new}.", "--command", old, "--fix", new, "--wrong", old, "--right", new)
    cli.ok("sync")
    origin = Repository(cli.folder)
    origin.git("add", "--all")
    origin.commit({})
    origin.git("clone", "--quiet", ".", str(tmp_path / "clone"))
    elsewhere = Cli(tmp_path / "other-home", tmp_path / "elsewhere")

    with over_stdio(elsewhere, "--folder", str(tmp_path / "clone")) as agent:
        assert len(agent.statements(file_paths=["app/a.py"])) == 2  # the older rewrite gives way
        assert [r["id"] for r in agent.call("search_rules", query="UTCNOW")["rules"]] == [rule_id]
        assert agent.call("explain_rule", rule_id=rule_id)["check"]["kind"] == "code"
        (conflict,) = agent.call("find_conflicts")["conflicts"]
        assert conflict["reason"] == "they ask for opposite things"
        assert agent.call("find_conflicts", rule_id=rule_id)["conflicts"] == []
        files = [{"path": "app/a.py", "content": MISTAKE}]
        (warning,) = agent.call("evaluate_compliance", files=files)["warnings"]
        assert warning["rule_id"] == rule_id
        challenged = agent.call("challenge_verdict", finding_id=warning["id"], reason="No.")
        assert challenged["rule_id"] == rule_id

        (tmp_path / "clone" / ".rulewheel" / "rules.json").write_text("{")
        assert "is damaged" in agent.refusal("evaluate_compliance", files=files)
        (tmp_path / "clone" / ".rulewheel" / "rules.json").unlink()
        assert "is unknown here" in agent.refusal("evaluate_compliance", files=files)
