"""A machine whose project is kept on a team's server."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rulewheel.errors import BadInputError
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.events.verdicts import Report
from rulewheel_app.config.hook_home import hook_home
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import Deployment
from rulewheel_app.hooks.spawn import start_drain
from rulewheel_app.local.place import Place
from rulewheel_app.local.spool import Spool


class TeamMember(Deployment):
    """Corrections go to the server alone, so that one queue is reviewed and not two."""

    def __init__(self, settings: Settings, notify: Callable[[str], None], folder: Path) -> None:
        super().__init__(settings, notify)
        self._folder = folder
        self._place = Place.around(str(folder), hook_home(settings.home, folder))

    def append(self, events: Sequence[Event[Payload]]) -> None:
        if corrections := [e for e in events if isinstance(e.data, CorrectionCaptured)]:
            self.send(corrections)
        if reports := [event for event in events if isinstance(event.data, Report)]:
            self.spool(reports)  # a check must not wait for the server
        # Findings are kept here too, so that later code can judge them.
        super().append([e for e in events if not isinstance(e.data, CorrectionCaptured)])

    def send(self, events: Sequence[Event[Payload]]) -> None:
        from rulewheel_app.services.spool.team_server import TeamServer

        if refused := TeamServer(self.settings, self._folder, events[0].project).send(events):
            raise BadInputError("; ".join(f"{id_}: {why}" for id_, why in [*refused.items()][:3]))

    def spool(self, events: Sequence[Event[Payload]]) -> None:
        spool = Spool(self._place, self.clock().timestamp())
        for event in events:
            data = event.data.model_dump(mode="json")
            spool.add(event.data.TYPE, data, id=event.id, source=event.source)
        spool.flush()
        if self.settings.background_drain:
            start_drain(self._place, catch_up=False)
