"""Leaving the rules and the settings where the hook finds them."""

from typing import TYPE_CHECKING

from rulewheel_app.config.settings import Settings
from rulewheel_app.hooks.rules.index import Index
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.hook_settings_copy import PREFERENCES
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import (
    Lock,
    read_bytes,
    read_json,
    remove,
    write_bytes,
    write_json,
)
from rulewheel_app.local.rule_files import kept_bundle
from rulewheel_app.services.spool.targets import SpoolTarget

if TYPE_CHECKING:
    from rulewheel_app.destinations.bundle import Bundle


def keep_rules(home: str, project: str, journal: SpoolTarget, settings: Settings) -> "Bundle":
    """Read under the lock, so that a slow drain never puts older rules over an approval's."""
    file = kept_bundle(home, project)
    with Lock(f"{file}.lock", settings.wait_timeout):
        bundle = journal.bundle()
        if not (bundle.rules or bundle.retired):
            remove(file)
        elif (data := bundle.model_dump_json().encode()) != read_bytes(file):
            write_bytes(file, data)
    return bundle


def keep_preferences(
    place: Place, journal: SpoolTarget, settings: Settings, step: int | None = None
) -> None:
    """Given the journal's last `step`, it is not asked again until it has moved on."""
    old = read_json(place.file(PREFERENCES))
    new = old | settings.model_dump(include={"background_drain", "context_budget"})
    if step is None or step != old.get("step"):
        new |= {"step": step, "signal_weights": journal.signal_weights()}
    if new != old:
        write_json(place.file(PREFERENCES), new)


def prepare_index(place: Place) -> None:
    """So that no tool call waits for it."""
    Index(place, FailingOpen("drain", place))
