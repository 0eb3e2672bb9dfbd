"""Making whatever a rule reports fit for the journal: plain JSON, small, and without secrets."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from datetime import date
from enum import Enum
from numbers import Integral, Real
from typing import Any

from pydantic import BaseModel

from rulewheel.text.redaction import REDACTED, redact

CUT = "…"
_LONGEST_TEXT, _LONGEST_SCAN = 500, 20_000
_MOST_ITEMS, _DEEPEST, _ROOM = 50, 6, 8000
_COST_OF_AN_ITEM = 12


def safe_text(text: str) -> str:
    """Redacted before it is cut, since half a secret is not recognised."""
    whole = redact(text[:_LONGEST_SCAN].encode(errors="replace").decode())
    return whole if len(whole) <= _LONGEST_TEXT else whole[:_LONGEST_TEXT] + CUT


def safe_details(details: Mapping[Any, object]) -> dict[str, object]:
    return _Copier().mapping(details, 0)


class _Copier:
    def __init__(self) -> None:
        self._room = _ROOM

    def mapping(self, values: Mapping[Any, object], depth: int) -> dict[str, object]:
        copy: dict[str, object] = {}
        for key, value in values.items():
            if len(copy) == _MOST_ITEMS or self._room <= 0:
                return copy | {CUT: f"{len(values) - len(copy)} more"}
            name, item = self._text(str(key)), self._value(value, depth + 1)
            copy[name] = REDACTED if isinstance(item, str) and _is_secret(name, item) else item
        return copy

    def _value(self, value: object, depth: int) -> object:
        self._room -= _COST_OF_AN_ITEM
        value = _plain(value)
        if value is None or isinstance(value, bool | int | float):
            return value
        if not isinstance(value, Mapping | list | tuple):
            return self._text(str(value))
        if depth >= _DEEPEST:
            return CUT
        if isinstance(value, Mapping):
            return self.mapping(value, depth)
        copy = [self._value(item, depth + 1) for item in value[:_MOST_ITEMS] if self._room > 0]
        return copy if len(copy) == len(value) else [*copy, f"{CUT} {len(value) - len(copy)} more"]

    def _text(self, text: str) -> str:
        text = safe_text(text)
        self._room -= len(text)
        return text


def _plain(value: object) -> object:
    """The nearest thing that JSON has."""
    match value:
        case bool():
            return value
        case Enum():
            return _plain(value.value)
        case Integral():
            return int(value) if abs(int(value)) < 2**63 else CUT
        case Real():
            return float(value) if math.isfinite(value) else str(value)
        case date():
            return value.isoformat()
        case set() | frozenset():
            return sorted(value, key=str)
        case BaseModel():
            return dict(value)
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value


def _is_secret(name: str, text: str) -> bool:
    """Some values show as secrets only by their name."""
    assignment = f'{name} = "{text}"'
    return redact(assignment) != assignment
