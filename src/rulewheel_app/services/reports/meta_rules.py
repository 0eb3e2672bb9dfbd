"""The meta rules that a deployment has, and those that it could opt in to."""

from typing import Any, Literal

from rulewheel.domain.values import Value
from rulewheel.meta.catalogue import registry
from rulewheel.meta.chosen_rules import Kind, enabled_rules, installed
from rulewheel.meta.details import safe_details
from rulewheel.meta.settings import MetaLoopSettings, RuleSetting

_DECLARED = {"metric", "comparator", "threshold", "minutes"}


class MetaRuleView(Value):
    name: str
    kind: Kind | Literal["unknown"]
    enabled: bool
    severity: Literal["warn", "fail"] | None = None
    params: dict[str, Any]


def meta_rules(settings: MetaLoopSettings) -> list[MetaRuleView]:
    """The enabled ones first. Nobody's code is imported."""
    kinds: dict[str, Kind] = dict.fromkeys(installed(), "entry_point")
    kinds |= dict.fromkeys(registry, "built_in")
    listed = {rule.name: rule for rule in (*enabled_rules(settings), *(settings.rules or ()))}
    return [_view(rule, kinds.get(name)) for name, rule in listed.items()] + [
        MetaRuleView(name=name, kind=kind, enabled=False, params={})
        for name, kind in kinds.items()
        if name not in listed
    ]


def _view(rule: RuleSetting, by_name: Kind | None) -> MetaRuleView:
    params = rule.params or rule.model_dump(include=_DECLARED, exclude_none=True)
    return MetaRuleView(
        name=rule.name,
        kind="declarative"
        if rule.metric
        else "import"
        if rule.import_path
        else by_name or "unknown",
        enabled=rule.enabled,
        severity=rule.severity,
        params=safe_details(params),
    )
