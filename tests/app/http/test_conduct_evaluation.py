import json
from typing import Any

import pytest

from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.cluster import eventually

GENERATED = {"kind": "forbid", "action": {"write": "gen/**"}}
GENERATED |= {"stops": [{"write": "gen/a"}], "allows": [{"write": "a"}]}
TESTED = {"kind": "require", "before": {"run": "git push"}, "needs": {"run": "pytest"}}
TESTED |= {"stops": ["git push"], "allows": [["pytest", "git push"]]}


def enforce(api: Api, cli: Cli, check: dict[str, Any]) -> str:
    cli.write({"check.yaml": json.dumps(check)})
    added = cli.ok("rules", "add", f"{check['kind']} it.", "--check-file", "check.yaml", "--json")
    rule_id = cli.approve(added.json["id"])
    api.post(f"rules/{rule_id}/promote", json={"reason": "It is sound."}).raise_for_status()
    return rule_id


def evaluate(api: Api, **body: object) -> Any:
    return api.post("evaluate", json=body).raise_for_status().json()


def test_a_diff_that_touches_a_protected_file_in_any_way_is_denied(api: Api, cli: Cli) -> None:
    rule_id, other = enforce(api, cli, GENERATED), enforce(api, cli, TESTED)
    for diff in (
        "--- a/gen/a b.py\n+++ b/gen/a b.py\n@@ -1,2 +1 @@\n-a\n b\n",
        "--- a/gen/a b.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n",
        "diff --git a/gen/a b.py b/gen/a b.py\nBinary files differ\n",
        "diff --git a/gen/a b.py b/c.py\nrename from gen/a b.py\nrename to c.py\n",
    ):
        result = evaluate(api, diff=diff)
        assert [(v["rule_id"], v["path"]) for v in result["violations"]] == [
            (rule_id, "gen/a b.py")
        ]
        assert [each["rule_id"] for each in result["unjudged"]] == [other]
    assert evaluate(api, files=[{"path": "gen/a", "content": ""}])["overall_verdict"] == "DENY"
    assert evaluate(api, command="sed -i s/a/b/ gen/a")["overall_verdict"] == "DENY"
    assert evaluate(api, diff="+++ b/a\n+gen/a\n")["overall_verdict"] == "ALLOW"
    assert eventually(lambda: api.read(f"rules/{rule_id}")["findings"])


def test_steps_are_judged_and_a_command_alone_does_not_show_its_past(api: Api, cli: Cli) -> None:
    enforce(api, cli, TESTED)
    (violation,) = evaluate(api, steps=[{"run": "pytest", "exit": 1}, "git push"])["violations"]
    assert "until it passes" in violation["cure"]
    assert evaluate(api, steps=["pytest", "git push"])["overall_verdict"] == "ALLOW"
    assert evaluate(api, command="pytest && git push")["overall_verdict"] == "ALLOW"
    assert evaluate(api, command="ls")["unjudged"] == []
    assert evaluate(api, diff="+++ b/a\n+a\n")["overall_verdict"] == "ALLOW"
    alone = evaluate(api, command="git push")
    assert alone["overall_verdict"] == "NEEDS_CONFIRMATION"
    assert "earlier steps" in alone["unjudged"][0]["reason"]


def test_forbidden_text_in_a_diff_is_found_at_its_line_in_the_file(api: Api, cli: Cli) -> None:
    adds = {"action": {"write": "**", "adds": "TODO"}, "stops": [{"write": "a", "content": "TODO"}]}
    enforce(api, cli, GENERATED | adds)
    diff = "--- a/a\n+++ b/a\n@@ -3 +3,2 @@\n TODO old\n+a\n@@ -40 +41,2 @@\n b\n+TODO new\n"
    assert [each["line"] for each in evaluate(api, diff=diff)["violations"]] == [42]


def test_a_rule_that_asks_needs_confirmation(api: Api, cli: Cli) -> None:
    enforce(api, cli, GENERATED | {"ask": True})
    assert evaluate(api, steps={"write": "gen/a"})["overall_verdict"] == "NEEDS_CONFIRMATION"


@pytest.mark.parametrize(
    "body",
    [{"steps": []}, {"steps": [{"ran": "ls"}]}, {"command": ""}, {"command": "a", "diff": "+"}],
)
def test_steps_that_cannot_be_read_are_refused(api: Api, cli: Cli, body: dict[str, Any]) -> None:
    enforce(api, cli, TESTED)
    assert api.post("evaluate", json=body).status_code == 422
