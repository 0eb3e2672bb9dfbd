"""A program that follows a release's manual keeps working. Any other name may change."""

import inspect
import shlex
from contextlib import closing
from functools import reduce
from pathlib import Path
from pkgutil import resolve_name
from re import sub

import pytest
import yaml
from fastapi.testclient import TestClient

from rulewheel.events.wire import PAYLOADS
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.server.app import create_app
from rulewheel_app.services.workspace import Workspace
from scripts.reference import commands
from tests.app.mcp.client import over_stdio
from tests.releases.record import FOLDER, shop
from tests.support.samples import MISTAKE, utcnows


@pytest.fixture(scope="module")
def shown() -> dict:
    """Each release's file lists what it added."""
    return reduce(joined, (yaml.safe_load(f.read_text()) for f in FOLDER.glob("shown_in_*.yaml")))


def joined(one, other):
    if isinstance(one, list):
        return one + other
    return one | other | {name: joined(one[name], other[name]) for name in one.keys() & other}


def missing(shown: dict, offered: dict) -> list[str]:
    """The shown names that are gone, and the shown parts that a name has lost."""
    gone = [name for name in shown if name not in offered]
    return gone or [
        f"{name} {part}" for name in shown for part in shown[name] if part not in offered[name]
    ]


def fields(value: object) -> set[str]:
    if isinstance(value, list):
        return {field for item in value for field in fields(item)}
    if isinstance(value, dict):
        return {*value, *(f"{name}.{field}" for name in value for field in fields(value[name]))}
    return set()


def test_its_commands_take_the_same_options(shown: dict) -> None:
    offered = {
        words: [flag for one in command.params for flag in (*one.opts, *one.secondary_opts)]
        for words, command in commands().items()
    }
    assert missing(shown["commands"], offered) == []


def test_its_settings_are_still_read(shown: dict) -> None:
    assert set(shown["settings"]) - set(Settings.model_fields) == set()


def test_its_routes_are_still_served(shown: dict, tmp_path: Path) -> None:
    with closing(Deployment(Settings(home=tmp_path), print)) as deployment:
        paths = create_app(Workspace(deployment, "default", "local"), False).openapi()["paths"]
    offered = {
        f"{method.upper()} {sub('{[^}]+}', 'ID', path)}" for path in paths for method in paths[path]
    }
    assert set(shown["routes"]) - offered == set()


def test_its_responses_keep_their_fields(shown: dict, tmp_path: Path) -> None:
    bodies = {
        "feedback/corrections": {"text": "use pnpm instead of npm"},
        "evaluate": {"files": [{"path": "new.py", "content": MISTAKE}]},
    }
    with closing(Deployment(Settings(home=tmp_path, embedder="none"), print)) as deployment:
        app = create_app(Workspace(deployment, "default", "local"), False, "secret")
        with TestClient(app, "http://localhost", headers={"Authorization": "Bearer secret"}) as api:
            answers = {
                call: fields(api.request(how, f"/api/v1/{to}", json=bodies.get(to, {})).json())
                for call in shown["responses"]
                for how, to in [call.split()]
            }
    assert missing(shown["responses"], answers) == []


def test_its_events_keep_their_fields(shown: dict) -> None:
    offered = {name: payload.model_fields for name, payload in PAYLOADS.items()}
    assert missing(shown["events"], offered) == []


def test_its_python_names_take_the_same_keywords(shown: dict) -> None:
    for name, keywords in shown["python"].items():
        value = resolve_name(name)
        if hasattr(value, "model_fields"):
            assert set(keywords) <= set(value.model_fields), name
        elif keywords:  # raises for a keyword that it does not take
            inspect.signature(value).bind_partial(**dict.fromkeys(keywords))


def test_its_json_keeps_its_fields(shown: dict, tmp_path: Path) -> None:
    cli = shop(tmp_path)
    cli.variables["HOME"] = str(tmp_path / "user")
    rule = cli.learn(utcnows())
    cli.ok("correct", "use pnpm instead of npm")
    ids = {"RULE": rule, "PROPOSAL": cli.only("proposals")["id"]}
    cli.write({"new.py": MISTAKE})
    printed = {
        call: fields(cli.run(*(ids.get(word, word) for word in shlex.split(call)), "--json").json)
        for call in shown["json"]
    }
    assert missing(shown["json"], printed) == []
    assert set(shown["bundle"]) - fields(cli.ok("rules", "bundle").json) == set()


def test_its_mcp_tools_take_and_return_the_same_fields(shown: dict, tmp_path: Path) -> None:
    cli = shop(tmp_path)
    cli.learn(utcnows())
    calls = {
        "get_rules_for_context": {},
        "search_rules": {"query": "utcnow"},
        "find_conflicts": {},
        "evaluate_compliance": {"files": [{"path": "new.py", "content": MISTAKE}]},
        "create_proposal": {"statement": "Give every image an alt text."},
    }
    with over_stdio(cli) as agent:
        tools = agent.portal.call(agent.client.list_tools).tools
        answers = {tool: fields(agent.call(tool, **given)) for tool, given in calls.items()}
    assert missing(shown["tools"], {t.name: t.input_schema["properties"] for t in tools}) == []
    assert missing(shown["answers"], answers) == []
