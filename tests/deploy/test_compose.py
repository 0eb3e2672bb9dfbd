import json
import os
import re
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import pytest
import yaml

from rulewheel_app.config.settings import Settings
from tests.deploy.shipped import DEPLOY, ROOT, panels
from tests.support.cli import Cli
from tests.support.stack import variable

COMPOSE = DEPLOY / "compose.yaml"
PASSWORDS = {
    f"{name}_PASSWORD": f"secret-of-{name}" for name in ("POSTGRES", "ELASTIC", "NEO4J", "GRAFANA")
}


def config(variables: dict[str, str]) -> "subprocess.CompletedProcess[str]":
    options = ["--file", str(COMPOSE), "--env-file", os.devnull]
    command = [variable("DOCKER_COMPOSE"), *options, "config", "--format", "json"]
    return subprocess.run(command, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services() -> dict[str, Any]:
    result = config(PASSWORDS)
    assert result.returncode == 0, result.stderr
    return dict(json.loads(result.stdout)["services"])


@pytest.mark.parametrize("missing", PASSWORDS)
def test_no_password_has_a_default(missing: str) -> None:
    result = config(PASSWORDS | {missing: ""})
    assert result.returncode != 0
    assert missing in result.stderr


def test_every_service_is_watched_restarted_and_private(services: dict[str, Any]) -> None:
    assert len(services) == 8
    for name, service in services.items():
        assert service["healthcheck"]["test"], name
        assert service["restart"] == "unless-stopped", name
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}, name
        assert "volume" in {volume["type"] for volume in service["volumes"]}, name
        assert all(Path(v["source"]).is_dir() for v in service["volumes"] if v["type"] == "bind")


def test_every_rulewheel_variable_is_a_setting(services: dict[str, Any]) -> None:
    named = {name.lower() for name in re.findall(r"RULEWHEEL_(\w+)", COMPOSE.read_text())}
    assert named <= Settings.model_fields.keys()
    given = services["worker"]["environment"]
    values: dict[str, Any] = {name: given[f"RULEWHEEL_{name.upper()}"] for name in named}
    settings = Settings(**{name: value for name, value in values.items() if value})
    assert settings.kafka_servers == "kafka:19092"


def test_the_commands_have_those_options(services: dict[str, Any], tmp_path: Path) -> None:
    cli = Cli(tmp_path / "home", tmp_path / "work")
    for name in ("worker", "serve"):
        cli.ok(*services[name]["command"], "--help")


def test_the_image_is_built_from_every_package() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    needed = {package.split("/")[0] for package in packages} | {project["project"]["readme"]}
    assert needed <= set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))


def test_grafana_is_given_the_dashboard_and_its_source(services: dict[str, Any]) -> None:
    folder = DEPLOY / "grafana" / "provisioning"
    sources = yaml.safe_load((folder / "datasources" / "prometheus.yml").read_text())
    assert {panel["datasource"]["uid"] for panel in panels()} == {sources["datasources"][0]["uid"]}
    (provider,) = yaml.safe_load((folder / "dashboards" / "rulewheel.yml").read_text())["providers"]
    mounts = {volume["target"]: volume["source"] for volume in services["grafana"]["volumes"]}
    assert Path(mounts[provider["options"]["path"]], "rulewheel.json").is_file()
