from typing import Any

import pytest

from tests.app.http.api import Api
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.samples import MISTAKE

FILES = {"files": [{"path": "app/new.py", "content": MISTAKE}]}
DIFF = """\
diff --git a/app/new.py b/app/new.py
--- a/app/new.py
+++ b/app/new.py
@@ -10,3 +10,3 @@ def stamp():
     old = datetime.utcnow()
-    gone = datetime.utcnow()
+    new = datetime.utcnow()
     return old
@@ -70,1 +80,2 @@
 x = 1
+y = datetime.utcnow()
"""


def evaluate(api: Api, body: dict[str, Any]) -> Any:
    return api.post("evaluate", json=body).raise_for_status().json()


def test_a_finding_in_shadow_is_a_warning_and_its_verdict_counts_once(api: Api) -> None:
    rule_id = api.learn()
    result = evaluate(api, FILES | {"agent_id": "coder", "mode": "posthoc"})
    assert (result["overall_verdict"], result["violations"]) == ("ALLOW", [])
    assert [(w["rule_id"], w["line"]) for w in result["warnings"]] == [(rule_id, 3)]
    assert evaluate(api, FILES) == result
    (top,) = eventually(lambda: api.read("feedback/stats")["top_violated_rules"])
    assert (top["rule_id"], top["count"]) == (rule_id, 1)


def test_a_diff_counts_only_its_added_lines(api: Api) -> None:
    rule_id = api.learn()
    warnings = evaluate(api, {"diff": DIFF})["warnings"]
    assert [(w["path"], w["line"]) for w in warnings] == [("app/new.py", 11), ("app/new.py", 81)]
    assert eventually(lambda: api.read(f"rules/{rule_id}")["findings"]) == 2


def test_a_diff_that_names_no_file_is_refused_and_not_passed(api: Api) -> None:
    api.learn()
    bare = {"diff": "+stamp = datetime.utcnow()"}
    for body in (bare, {"diff": "no diff"}, {}, FILES | bare):
        assert api.post("evaluate", json=body).status_code == 422
    assert len(evaluate(api, bare | {"file_paths": ["app/new.py"]})["warnings"]) == 1


@pytest.mark.parametrize(
    ("severity", "verdict"), [("MEDIUM", "DENY"), ("LOW", "NEEDS_CONFIRMATION")]
)
def test_a_rule_out_of_shadow_denies_or_asks_by_its_severity(
    api: Api, severity: str, verdict: str
) -> None:
    rule_id, why = api.learn(), {"reason": "It is sound."}
    api.post(f"rules/{rule_id}/edit", json=why | {"changes": {"severity": severity}})
    api.post(f"rules/{rule_id}/promote", json=why)
    result = evaluate(api, FILES)
    assert result["overall_verdict"] == result["rule_verdicts"][0]["verdict"] == verdict
    assert len(result["violations"]) == (verdict == "DENY")


def test_applicable_rules_are_those_whose_scope_holds_a_path(api: Api, cli: Cli) -> None:
    added = cli.ok("rules", "add", "Keep handlers thin.", "--scope", "web/", "--json")
    cli.approve(added.json["id"])
    for path, total in (("./web/cart.py", 1), ("jobs/mail.py", 0)):
        answer = api.post("evaluate/applicable-rules", json={"file_paths": [path]})
        assert len(answer.json()["rules"]) == total


def test_a_project_that_is_unknown_here_never_passes(api: Api) -> None:
    assert api.post("evaluate", json=FILES).status_code == 404
