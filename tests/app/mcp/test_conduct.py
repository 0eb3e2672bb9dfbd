from tests.app.destinations.team import Checkout
from tests.app.mcp.client import over_stdio


def test_an_agent_with_no_hooks_is_held_by_what_its_checkout_shows(tmp_path) -> None:
    mine = Checkout.new(tmp_path)
    actions = {"write": "src/**", "adds": "TODO"}, {"commit": {}, "on_branch": "^main$"}
    rule = {"statement": "Follow it.", "shadow": False, "blocks": True}
    mine.inherit(*(rule | {"check": {"kind": "forbid", "action": each}} for each in actions))
    mine.repository.commit({"src/a.py": "# TODO old\n"})
    file = str(mine.top / "src/a.py")
    with over_stdio(mine.cli) as agent:

        def stopped(**work: object) -> list[tuple[str, int]]:
            found = agent.call("evaluate_compliance", **work)["violations"]
            return [(each["path"], each["line"]) for each in found]

        assert stopped(files=[{"path": file, "content": "# TODO old\na = 1\n"}]) == []
        assert stopped(files=[{"path": file, "content": "# TODO old\n# TODO\n"}]) == [
            ("src/a.py", 2)
        ]
        assert stopped(steps=[{"edit": file, "old": "a", "new": "# TODO"}]) == [("src/a.py", 1)]
        assert stopped(command="git commit -m a") == [("(commit)", 1)]
        assert stopped(steps=["git switch -c work", "git commit -m a"]) == []
        assert "is no step" in agent.refusal("evaluate_compliance", steps=[{"ran": "ls"}])
