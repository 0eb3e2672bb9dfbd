from pathlib import Path

import httpx2

from tests.app.http.api import bearer
from tests.app.mcp.client import add_rule, listening, over_http
from tests.support.cli import Cli

RULE = "Write the changelog."


def status(url: str, **headers: str) -> int:
    body = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    headers |= {"Accept": "application/json, text/event-stream"}
    return httpx2.post(url, json=body, headers=headers, trust_env=False).status_code


def test_without_tokens_only_the_holder_of_the_runs_secret_gets_in(
    cli: Cli, tmp_path: Path
) -> None:
    add_rule(cli, RULE)
    with listening(cli, tmp_path / "log") as url:
        for mode in ("auto", "legacy"):
            with over_http(url, mode=mode) as agent:
                assert agent.statements() == [RULE]
        bare, _, secret = url.partition("?token=")
        assert status(url) == status(bare, Authorization=f"Bearer {secret}") == 200
        assert status(bare) == status(f"{bare}?token=rwt_guess") == 401
        assert status(url, Host="rebound.example") == 403
        assert status(url, Origin="https://page.example") == 403
        assert status(url.replace("mcp", "v1/feedback/proposals/1/approve")) == 404


def test_a_token_says_what_an_agent_may_do_and_where(cli: Cli, tmp_path: Path) -> None:
    shop, other = cli.using(project="shop"), cli.using(project="other")
    add_rule(shop, RULE)
    add_rule(other, "Keep this to ourselves.")
    reader, producer = (bearer(shop, role, role) for role in ("reader", "producer"))

    with listening(other, tmp_path / "log") as url:
        assert status(url) == 401
        assert status(url, **reader, Host="rules.example") == 200
        with over_http(url, reader) as agent:
            assert agent.statements() == [RULE]
            for tool, arguments in (
                ("report_correction", {"text": "Use uv."}),
                ("create_proposal", {"statement": "Use uv."}),
                ("evaluate_compliance", {"diff": "x"}),
                ("challenge_verdict", {"finding_id": "1", "reason": "No."}),
            ):
                assert "needs the role producer" in agent.refusal(tool, **arguments)
        with over_http(url, producer) as agent:
            sent = agent.call("report_correction", text="Use uv, not pip.")
            assert (sent["project_id"], sent["author"]) == ("shop", "producer")
        with over_http(f"{url}?project_id=other", producer) as agent:
            assert "not for project other, only for shop" in agent.refusal("get_rules_for_context")
        shop.ok("tokens", "revoke", "reader")
        assert status(url, **reader) == 401


def test_a_port_without_http_is_a_wrong_call(cli: Cli) -> None:
    result = cli.run("mcp", "--port", "1")

    assert (result.code, "need --http" in result.stderr) == (2, True)
