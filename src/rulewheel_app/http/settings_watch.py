"""A server follows `rulewheel.yaml`, as far as that needs no new connection or model."""

from contextlib import suppress
from dataclasses import replace
from threading import Lock

from rulewheel.domain.clusters import Thresholds
from rulewheel.errors import RulewheelError
from rulewheel.measures.standing import Bar
from rulewheel.meta.chosen_rules import check_rules
from rulewheel_app.config.destination_settings import DestinationSettings
from rulewheel_app.config.settings import Settings, load_settings, written_settings
from rulewheel_app.services.workspace import Workspace

_FOLLOWED = (
    *("meta_loop", "sweep_at", "agents", "recurrence_grace_days", "recurrence_allowlist"),
    *(name for group in (Thresholds, Bar, DestinationSettings) for name in group.model_fields),
)


class SettingsWatch:
    def __init__(self, workspace: Workspace) -> None:
        self._deployment, self._folder, self._lock = workspace.deployment, workspace.folder, Lock()
        self._written: dict[str, object] = {}
        with suppress(RulewheelError):
            self._written = written_settings(self._folder) if self._folder else {}

    def follow(self) -> None:
        """Raises RulewheelError while the file is wrong or untrusted, and then changes nothing."""
        with self._lock:
            if self._folder and (written := written_settings(self._folder)) != self._written:
                settings = load_settings(self._folder)
                check_rules(settings.meta_loop)
                changed = [n for n in _FOLLOWED if written.get(n) != self._written.get(n)]
                self._take(settings, changed)
                self._written = written

    def follow_if_sound(self) -> None:
        with suppress(RulewheelError):
            self.follow()

    def _take(self, loaded: Settings, names: list[str]) -> None:
        deployment = self._deployment
        update = {name: getattr(loaded, name) for name in names}
        deployment.settings = now = deployment.settings.model_copy(update=update)
        deployment.context = replace(
            deployment.context,
            thresholds=now.thresholds,
            sweep_at=now.sweep_at,
            bar=now.bar,
            meta_loop=now.meta_loop,
        )
