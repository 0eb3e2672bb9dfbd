import json
import os
from contextlib import suppress
from datetime import time
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rulewheel.errors import WrongCallError
from rulewheel_app.config.settings import Settings, load_settings, load_trusted_settings
from rulewheel_app.services.admin.trust import trust
from tests.support.seeded import seeded

NESTED = """\
project: café
agents:
  - our-bot
destinations:
  - name: security
    path: docs/security.md
    keywords: [secret, token]
meta_loop:
  every_minutes: 30
"""


@pytest.fixture
def load(tmp_path: Path, monkeypatch: pytest.MonkeyPatch):
    for name in [name for name in os.environ if name.startswith("RULEWHEEL_")]:
        monkeypatch.delenv(name)

    def load(file: str | bytes = "", **variables: str) -> Settings:
        (tmp_path / "rulewheel.yaml").write_bytes(file.encode() if isinstance(file, str) else file)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(f"RULEWHEEL_{name.upper()}", value)
            patch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
            if untrusted := load_trusted_settings(tmp_path)[1]:
                assert trust(tmp_path) == untrusted
            return load_settings(tmp_path)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        NESTED.replace("\n", "\r\n").encode("utf-16"),
        NESTED.encode("cp1252") + b"\x1a",
        NESTED.replace(" ", "\xa0").replace(",\xa0", ", "),
        f"---\n{NESTED}---\n",
        NESTED.replace("- our-bot", "- our-bot\n  -"),
        NESTED + "  folder: ~\nactor: NULL\n",
        f"```yaml\n{NESTED}```\n",
    ],
    ids=range(7),
)
def test_the_file_means_the_same_however_it_was_saved(load, saved: str | bytes) -> None:
    assert load(saved).model_dump() == load(NESTED).model_dump()


@pytest.mark.parametrize("name", ["rulewheel.yml", "Rulewheel.YAML", "rulewheel.yaml.txt"])
def test_settings_under_a_similar_name_are_not_ignored_in_silence(cli, name: str) -> None:
    cli.write({name: "id: a rule for another tool\n"})
    cli.ok("rules", "list")
    cli.write({name: "project: shop\n"})
    assert "Rename it rulewheel.yaml" in cli.run("rules", "list").stderr


def test_a_quoted_null_is_a_word(load) -> None:
    assert load('project: "null"').project == "null"


def test_rules_may_share_their_settings_through_an_anchor(load) -> None:
    text = "meta_loop:\n  rules:\n  - &one {name: a, severity: fail}\n  - {<<: *one, name: b}"
    rules = load(text).meta_loop.rules
    assert [(rule.name, rule.severity) for rule in rules] == [("a", "fail"), ("b", "fail")]


@pytest.mark.parametrize("key", ["folder", "Folder"])
def test_the_folder_of_meta_rules_is_a_path_like_any_other(load, tmp_path: Path, key: str) -> None:
    assert load(f"meta_loop: {{{key}: rules}}").meta_loop.folder == tmp_path / "rules"
    assert load(f"meta_loop: {{{key}: ~/rules}}").meta_loop.folder == Path.home() / "rules"


def test_a_time_of_day_with_an_offset_is_taken_to_utc(load) -> None:
    assert load("sweep_at: 01:30+02:00").sweep_at == time(23, 30)


@pytest.mark.parametrize("text", ["claude, cursor", '["claude", "cursor"]'])
def test_a_list_in_a_variable_is_json_or_has_commas(load, text: str) -> None:
    settings = load(agents=text, instructions=text)
    assert settings.agents == settings.instructions == ("claude", "cursor")


def test_a_mapping_in_a_variable_replaces_that_of_the_file(load) -> None:
    settings = load("recurrence_allowlist: {a: Known}", recurrence_allowlist='{"b": "New"}')
    assert settings.recurrence_allowlist == {"b": "New"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("destinations", "docs/rules.md"),
        ("recurrence_allowlist", "a: b"),
        ("agents", "[" * 50_000),
        ("agents", '[""]'),
        ("wait_timeout", "inf"),
        ("model_timeout", "1e300"),
        ("min_corrections", "9" * 30),
    ],
    ids=lambda text: text[:12],
)
def test_a_wrong_variable_is_named(load, name: str, value: str) -> None:
    with pytest.raises(WrongCallError, match=name):
        load(**{name: value})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("meta_loop:\n\tenabled: true", ":2: YAML takes spaces"),
        ("project: a\n---\nproject: b", ":3: a second document"),
        ("project: a\nactor: \x1b", ":2: it holds a control character"),
        ('home: "C:\\0ld"', "home: holds a NUL"),
        ('project: "\\U99999999"', "escape"),
        ("project: " + "[" * 1000, "nested"),
        ("#" * (256 * 1024 + 1), "256 KiB"),
        (
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases",
        ),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_says_why(load, text: str, cause: str) -> None:
    with pytest.raises(WrongCallError, match=cause):
        load(text)


WORDS = st.sampled_from(["", "~", "~x", "1", "-1", "nan", "no", "a.md", "[", "{}", "\0", "5:00"])
KEYS = st.sampled_from(["name", "path", "keywords", "folder", "rules", "params", "<<"])
VALUES = st.recursive(WORDS, lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=5)
NAMES = ["meta_loop", "destinations"] * 10 + list(Settings.model_fields)


@seeded
@given(st.sampled_from(NAMES), VALUES)
def test_any_value_of_any_setting_is_taken_or_is_a_wrong_call(load, name: str, value) -> None:
    text = (value if isinstance(value, str) else json.dumps(value)).replace("\0", "")
    for file, variables in ((yaml.safe_dump({name: value}), {}), ("", {name: text})):
        with suppress(WrongCallError):
            assert load(file, **variables).home.is_absolute()
