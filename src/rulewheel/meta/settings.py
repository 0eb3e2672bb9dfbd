"""The `meta_loop` setting."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from rulewheel.domain.values import Name, Value
from rulewheel.meta.nearest_name import no_such

Minutes = Annotated[float, Field(gt=0, le=10 * 366 * 24 * 60)]
Comparator = Literal["lt", "le", "gt", "ge", "eq", "ne"]
_UNSET = ("", "~", "null", None)


class _Section(Value):
    """As the file's top level: an unknown key is refused, and an empty value is an unset one."""

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, value: object) -> object:
        if isinstance(value, str):
            value = cls._from_text(value)
        if not isinstance(value, dict):
            return value
        known = [field.alias or name for name, field in cls.model_fields.items()]
        section = {str(key).lower().replace("-", "_"): item for key, item in value.items()}
        if unknown := section.keys() - set(known):
            raise ValueError(no_such("key", min(unknown), known))
        return {key: item for key, item in section.items() if item not in _UNSET}

    @classmethod
    def _from_text(cls, text: str) -> object:
        try:
            return json.loads(text)
        except (ValueError, RecursionError):
            raise ValueError("must be a mapping; in a variable, a JSON object") from None


class RuleSetting(_Section):
    """One rule that the deployment opts in to. Only with `fail` does its failure block."""

    name: Name
    severity: Literal["warn", "fail"] = "warn"
    enabled: bool = True
    params: dict[str, Any] = Field(default_factory=dict)
    import_path: str | None = Field(None, alias="import")
    metric: str | None = None
    comparator: Comparator | None = None
    threshold: float | None = Field(None, allow_inf_nan=False)
    minutes: Minutes | None = None

    @classmethod
    def _from_text(cls, text: str) -> object:
        return {"name": text}

    @field_validator("severity", "comparator", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if self.metric is None:
            if stray := self.model_fields_set & {"comparator", "threshold", "minutes"}:
                raise ValueError(f"{min(stray)} needs a metric, or else belongs under params")
        elif self.comparator is None or self.threshold is None:
            raise ValueError("a metric needs a comparator and a threshold")
        elif self.import_path or self.params:
            raise ValueError("a rule with a metric takes neither import nor params")
        return self


class MetaLoopSettings(_Section):
    """`enabled` turns the schedule on. Without `rules`, the built-in ones run, and none blocks."""

    enabled: bool = False
    every_minutes: Minutes = 15
    timeout_seconds: float = Field(10, gt=0, le=3600)
    folder: Path | None = None
    rules: tuple[RuleSetting, ...] | None = None

    @model_validator(mode="after")
    def _each_name_once(self) -> Self:
        for name, count in Counter(rule.name for rule in self.rules or ()).items():
            if count > 1:
                raise ValueError(f"the rule {name} is listed twice")
        return self
