"""The few settings that the hook needs. It cannot afford to read YAML, so the drain notes them."""

import os
import time

from rulewheel_app.local.private_files import read_json

PREFERENCES = "preferences.json"
DEFAULT_CONTEXT_BUDGET = 4000
_NO = ("0", "off", "f", "false", "n", "no")


class HookSettingsCopy:
    """A variable outranks what the last drain noted."""

    def __init__(self, file: str) -> None:
        noted = read_json(file)
        self.signal_weights: dict[str, float] = noted.get("signal_weights", {})
        budget = os.environ.get("RULEWHEEL_CONTEXT_BUDGET", "")
        self.context_budget: int = (
            int(budget)
            if budget.isdecimal()
            else noted.get("context_budget", DEFAULT_CONTEXT_BUDGET)
        )
        drains = os.environ.get("RULEWHEEL_BACKGROUND_DRAIN", "").lower()
        self.background_drain: bool = (
            drains not in _NO if drains else noted.get("background_drain", True)
        )


def clock() -> float:
    """Seconds since 1970, by RULEWHEEL_AT if that is set."""
    at = os.environ.get("RULEWHEEL_AT")
    if not at:
        return time.time()
    from datetime import UTC, datetime

    moment = datetime.fromisoformat(at)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
