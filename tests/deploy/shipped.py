"""The files in deploy/, and the programs that read them."""

import json
import subprocess
from pathlib import Path
from typing import Any

import yaml

from tests.support.stack import variable

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
ALERTS = DEPLOY / "prometheus" / "alerts.yml"


def alerts() -> list[Any]:
    return [rule for rule in rules() if "alert" in rule]


def rules() -> list[Any]:
    """The recording rules too."""
    groups = yaml.safe_load(ALERTS.read_text())["groups"]
    return [rule for group in groups for rule in group["rules"]]


def panels() -> list[Any]:
    dashboard = DEPLOY / "grafana" / "dashboards" / "rulewheel.json"
    return list(json.loads(dashboard.read_text())["panels"])


def prometheus_program(name: str) -> str:
    return str(Path(variable("PROMETHEUS_BIN")) / name)


def promtool(*arguments: str | Path) -> None:
    command = [prometheus_program("promtool"), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
