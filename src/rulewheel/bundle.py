"""Joining copies of a project's rules. The hook does it too, so a rule may be plain JSON."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any, TypeVar

R = TypeVar("R")
Fields = Mapping[str, Any]


def version_of(rule: Fields) -> tuple[int, int, int, datetime]:
    """The time only settles it when two machines have each changed the rule as often."""
    at = rule.get("revised_at") or rule["approved_at"]
    changed = datetime.fromisoformat(at) if isinstance(at, str) else at
    return rule.get("restores", 0), rule["revision"], rule.get("moves", 0), changed


def merge(
    copies: Iterable[tuple[Iterable[R], Mapping[str, int]]], fields: Callable[[R], Fields]
) -> tuple[list[R], dict[str, int]]:
    """The rules in force, each at its latest version, and how often each other one was retired.

    Of equal versions the first stands. To know nothing of a rule is no reason to drop it.
    """
    latest: dict[str, R] = {}
    retired: dict[str, int] = {}
    for rules, own_retired in copies:
        for rule in rules:
            known = latest.setdefault(fields(rule)["id"], rule)
            if version_of(fields(rule)) > version_of(fields(known)):
                latest[fields(rule)["id"]] = rule
        for id_, times in own_retired.items():
            retired[id_] = max(times, retired.get(id_, 0))
    kept = {i: r for i, r in latest.items() if fields(r).get("restores", 0) >= retired.get(i, 0)}
    return list(kept.values()), {i: times for i, times in sorted(retired.items()) if i not in kept}
