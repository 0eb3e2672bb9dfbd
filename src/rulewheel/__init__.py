"""Events, decisions, learning and checks. Nothing here touches a store, a clock or a model.

The names below are the public ones. They load on first use, so that a hook pays for none.
"""

TYPE_CHECKING = False  # importing `typing` would cost a hook milliseconds
if TYPE_CHECKING:
    from rulewheel.domain.corrections import DiffPair as DiffPair
    from rulewheel.domain.corrections import FileChange as FileChange
    from rulewheel.domain.corrections import Preference as Preference
    from rulewheel.domain.corrections import Remark as Remark
    from rulewheel.errors import BadInputError as BadInputError
    from rulewheel.errors import OutageError as OutageError
    from rulewheel.errors import RulewheelError as RulewheelError
    from rulewheel.events.verdicts import Flagged as Flagged
    from rulewheel.events.verdicts import Verdict as Verdict
    from rulewheel.kafka.broker import Broker as Broker
    from rulewheel.kafka.client import Client as Client

_HOMES = {
    "Broker": "kafka.broker",
    "Client": "kafka.client",
    **dict.fromkeys(("DiffPair", "FileChange", "Preference", "Remark"), "domain.corrections"),
    **dict.fromkeys(("BadInputError", "OutageError", "RulewheelError"), "errors"),
    **dict.fromkeys(("Flagged", "Verdict"), "events.verdicts"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'rulewheel' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"rulewheel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
