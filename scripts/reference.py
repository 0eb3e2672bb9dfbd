"""`python -m scripts.reference` writes the pages of docs/reference that follow from the code.

It writes the plugins too.
"""

import inspect
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import typer.main
import yaml
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from rulewheel.checks.conduct.pattern_language import ACTIONS, MODIFIERS, Key
from rulewheel.domain.rules import AnyCheck
from rulewheel.events.wire import PAYLOADS
from rulewheel_app.agents import hooked_agents
from rulewheel_app.cli.main import app
from rulewheel_app.config.settings import Settings
from scripts.agent_abilities import ability_rows
from scripts.plugins import plugin_files

FOLDER = Path(__file__).parents[1] / "docs" / "reference"
_MEANINGS = Path(__file__).with_name("reference_settings.yaml")
_NOTICE = "<!-- Written by `python -m scripts.reference`. Do not edit. -->"

_COMMANDS = """# Commands

`rulewheel COMMAND --help` prints the same options. You may shorten any id to a unique prefix. With
`--json`, a list is an object with `items` and `total`. Data goes to stdout, and progress and errors
go to stderr.

| Exit code | Meaning |
|---|---|
| 0 | Success |
| 1 | A refusal, a bad row, a blocking finding, or a gate that failed or could check nothing |
| 2 | The call or a setting is wrong |"""

_SETTINGS = """# Settings

Rulewheel takes a setting from a flag, else from the variable `RULEWHEEL_<NAME>`, else from
`rulewheel.yaml`. It reads the nearest such file at or above the current folder, within the
repository.

```yaml
project: shop
window_days: 30
agents: [our-bot]
```

- Flags go before the command: `rulewheel --project shop rules list`.
- In a variable, write a list or a mapping as JSON. A variable replaces the file's value whole.
- An unknown name in the file is an error, and so are settings saved under a similar name, such as
  `rulewheel.yml`. An empty value counts as unset.
- The file may take 256 KiB. YAML anchors and `<<` work.
- Keep keys and passwords in variables, so that they are never committed.
- Some settings in the file wait until you [trust](../concepts/projects.md#trust) them."""

_EVENTS = """# Event types

[Events](events.md) describes the envelope, and says who sends each type. A type links to its JSON
Schema, which `rulewheel schemas --output DIR` also writes. The fields are those of `data`."""

_PATTERNS = """# Action patterns

A [conduct check](conduct-checks.md) names actions with patterns. A pattern is a mapping with one
key from the first table, and any from the second that go with it:
`{run: git push, with: [--force, -f]}`.

A regular expression matches anywhere in the text. `^` and `$` match at each line, and `(?i)`
ignores case. `{not: R}` holds where `R` has no match."""

_ABILITIES = """# What each agent can do

[Agents](agents.md) says how each is set up, where its client behaves in a way of its own, and what
is tested."""
_FORMS = {
    "words": "Text, or a list",
    "regex": "A regular expression",
    "text": "A regular expression, or `{not: R}`",
    "count": "A number",
}


def commands(command: Any = None, words: str = "") -> dict[str, Any]:
    """Every command by its words, after `rulewheel` itself, whose words are empty."""
    command = command or typer.main.get_command(app)
    below = getattr(command, "commands", {})
    found = {} if below and words and not command.invoke_without_command else {words: command}
    for name in sorted(below):
        found |= commands(below[name], f"{words} {name}".strip())
    return found


def _table(header: str, rows: Iterable[Iterable[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows]
    rule = "|---" * (header.count("|") + 1) + "|"
    return "\n".join([f"| {header} |", rule, *(f"| {line} |" for line in lines)]) if lines else ""


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _command_sections() -> Iterator[str]:
    for words, command in commands().items():
        context = typer.Context(command)
        records = filter(None, (one.get_help_record(context) for one in command.params))
        usage = " ".join(["rulewheel", *words.split(), *command.collect_usage_pieces(context)])
        yield f"## {words or 'rulewheel'}"
        yield f"```text\n{usage}\n```"
        yield inspect.cleandoc(command.help or "")
        yield _table("Parameter | Meaning", ((_code([n]), " ".join(t.split())) for n, t in records))


def _default(name: str) -> str:
    value = to_jsonable_python(Settings.model_fields[name].default, fallback=lambda _: None)
    if value is None or value == [] or isinstance(value, dict):
        return ""
    return _code([value if isinstance(value, str) else json.dumps(value)])


def _setting_sections() -> Iterator[str]:
    for title, meanings in yaml.safe_load(_MEANINGS.read_text()).items():
        rows = ((_code([name]), _default(name), text) for name, text in meanings.items())
        yield f"## {title}"
        yield _table("Name | Default | Meaning", rows)


def _event_rows() -> Iterator[tuple[str, ...]]:
    for name, payload in sorted(PAYLOADS.items()):
        fields = payload.model_fields
        required = [field for field in fields if fields[field].is_required()]
        optional = [field for field in fields if field not in required]
        link = f"[`{name}`](../schemas/{name}.json)"
        yield link, str(payload.VERSION), _code(required), _code(optional)


def _key_rows(keys: Mapping[str, Key], within: str = "") -> Iterator[tuple[str, ...]]:
    for name, (form, meaning) in keys.items():
        takes = _FORMS[form] if isinstance(form, str) else "A mapping"
        yield _code([within + name]), takes, meaning
        yield from () if isinstance(form, str) else _key_rows(form, f"{name}.")


def _ability_table() -> str:
    agents = hooked_agents()
    header = " | ".join(["Ability", *(agent.title for agent in agents), "Where it cannot"])
    return _table(header, ability_rows(agents))


def pages() -> dict[Path, str]:
    parts = {
        "agent-abilities.md": [_ABILITIES, _ability_table()],
        "commands.md": [_COMMANDS, *_command_sections()],
        "settings.md": [_SETTINGS, *_setting_sections()],
        "event-types.md": [_EVENTS, _table("Type | Version | Required | Optional", _event_rows())],
        "action-patterns.md": [
            _PATTERNS,
            _table("Action | Takes | Matches", _key_rows(ACTIONS)),
            _table("Narrowed by | Takes | Meaning", _key_rows(MODIFIERS)),
        ],
    }
    draft = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Check"}
    schema = json.dumps(draft | TypeAdapter(AnyCheck).json_schema(), indent=2)
    return {FOLDER / "check.schema.json": f"{schema}\n"} | {
        FOLDER / name: "\n\n".join(filter(None, [_NOTICE, *its])) + "\n"
        for name, its in parts.items()
    }


if __name__ == "__main__":
    for path, text in (pages() | plugin_files()).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
