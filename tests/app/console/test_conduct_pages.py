import re

from tests.app.cli.test_conduct_rules import FORCE, proposed
from tests.app.hooks.agents import Agent
from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.cluster import eventually

CHECK = "kind: forbid\naction: {run: git push -f}\nstops: [git push -f <b>]\nallows: [git push]"


def flagged(api: Api) -> float:
    line = r'^rulewheel_rule_evaluations_total\{[^}]*result="flagged"[^}]*\} (\S+)'
    return sum(map(float, re.findall(line, api.get("/metrics").text, re.MULTILINE)))


def test_the_form_takes_a_check_on_conduct_and_enforces_it(api: Api, cli: Cli) -> None:
    path = f"/proposals/{cli.ok('rules', 'add', 'No force.', '--json').json['id']}"
    refused = api.post(f"{path}/edit", data={"check": CHECK.replace("push -f}", "push}")})
    assert (refused.is_error, "an episode that it must allow" in refused.text) == (True, True)
    page = api.post(f"{path}/edit", data={"check": CHECK}, follow_redirects=True).text
    assert "An agent may not run <code>git push -f</code>." in page
    assert "Stops: <code>git push -f &lt;b&gt;</code>" in page
    digest = re.search(r'name="digest" value="(\w+)"', page)[1]
    api.post(f"{path}/approve", data={"digest": digest, "enforce": "true"})
    assert cli.only("rules")["maturity_level"] == "stable"


def test_a_stop_is_counted_and_an_override_shows_on_the_rules_page(api: Api, cli: Cli) -> None:
    approved = api.approve(proposed(cli), enforce=True).json()
    assert approved["maturity_level"] == "stable"
    cli.ok("sync")
    before = flagged(api)
    assert Agent(cli).runs(FORCE).decision == "deny"
    cli.ok("rules", "pause", approved["rule_id"])
    assert eventually(lambda: flagged(api) == before + 1)
    page = api.get(f"/rules/{approved['rule_id']}").text
    assert "<dt>Overrides</dt><dd>1</dd>" in page
    assert f"<mark>{FORCE}</mark>" in page
