import re
from pathlib import Path

import pytest
import yaml

from tests.deploy.shipped import DEPLOY, ROOT, alerts, promtool

CASES = sorted(Path(__file__).parent.glob("*alert_cases.yml"))


def test_prometheus_accepts_its_configuration() -> None:
    promtool("check", "config", DEPLOY / "prometheus" / "prometheus.yml")


@pytest.mark.parametrize("cases", CASES, ids=lambda path: path.stem)
def test_the_alerts_fire_when_they_should(cases: Path) -> None:
    promtool("test", "rules", cases)


def test_every_alert_has_a_case_in_which_it_fires_and_then_clears() -> None:
    cleared = set()
    for test in (test for file in CASES for test in yaml.safe_load(file.read_text())["tests"]):
        fired = set()
        for case in sorted(test["alert_rule_test"], key=lambda case: int(case["eval_time"][:-1])):
            if "exp_alerts" in case:
                fired.add(case["alertname"])
            elif case["alertname"] in fired:
                cleared.add(case["alertname"])
    assert cleared == {rule["alert"] for rule in alerts()}


def test_the_manual_says_what_to_do_about_each_alert() -> None:
    page = (ROOT / "docs/reference/monitoring.md").read_text()
    listed = re.findall(r"^\| `([A-Z]\w+)` \|", page, re.MULTILINE)
    assert sorted(f"Rulewheel{name}" for name in listed) == sorted(r["alert"] for r in alerts())
