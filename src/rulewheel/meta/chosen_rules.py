"""From the settings to the rules of a step, without importing anybody's code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from rulewheel.errors import WrongCallError
from rulewheel.meta.catalogue import BUILT_IN, registry
from rulewheel.meta.declarative import DeclarativeRule
from rulewheel.meta.messages import Plugin
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.plugins import check_plugin
from rulewheel.meta.settings import MetaLoopSettings, RuleSetting
from rulewheel.meta.verdicts import MetaRule

ENTRY_POINTS = "rulewheel.meta_rules"
Kind = Literal["built_in", "declarative", "entry_point", "import"]


@dataclass(frozen=True)
class Chosen:
    setting: RuleSetting
    kind: Kind
    rule: MetaRule | Plugin


def enabled_rules(settings: MetaLoopSettings) -> list[RuleSetting]:
    if settings.rules is None:
        return [RuleSetting.model_validate(rule.name) for rule in BUILT_IN]
    return [rule for rule in settings.rules if rule.enabled]


def choose(settings: MetaLoopSettings) -> list[Chosen]:
    """Refuses an unknown name or metric, and a built-in rule's wrong parameters."""
    return [_chosen(setting, settings.folder or Path.cwd()) for setting in enabled_rules(settings)]


def check_rules(settings: MetaLoopSettings) -> None:
    """For a start-up. It also loads each of the users' rules, in a process of its own."""
    for chosen in choose(settings):
        if isinstance(chosen.rule, Plugin):
            with _naming(chosen.setting):
                check_plugin(chosen.rule)


def installed() -> dict[str, str]:
    """The import path of each entry point, by name."""
    return {point.name: point.value for point in entry_points(group=ENTRY_POINTS)}


def _chosen(setting: RuleSetting, folder: Path) -> Chosen:
    name, params = setting.name, setting.params
    with _naming(setting):
        if setting.metric and setting.comparator and setting.threshold is not None:
            comparison = setting.metric, setting.comparator, setting.threshold
            return Chosen(
                setting, "declarative", DeclarativeRule(name, *comparison, setting.minutes or 60)
            )
        if setting.import_path:
            plugin = Plugin(name=name, target=setting.import_path, params=params, folder=folder)
            return Chosen(setting, "import", plugin)
        if name in registry:
            return Chosen(setting, "built_in", registry.create(name, **params))
    if name not in (targets := installed()):
        raise WrongCallError(f"meta_loop: {no_such('rule', name, [*registry, *targets])}")
    return Chosen(setting, "entry_point", Plugin(name=name, target=targets[name], params=params))


@contextmanager
def _naming(setting: RuleSetting) -> Iterator[None]:
    try:
        yield
    except WrongCallError as error:
        raise WrongCallError(f"meta_loop: rule {setting.name}: {error}") from error
