"""Filling in the agent, the model and the team, where an event does not name them itself."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar, cast

from rulewheel.domain.corrections import Correction
from rulewheel.events.verdicts import Verdict

_Named = TypeVar("_Named", bound=Verdict | Correction)
_LONGEST = 256


class Attribution(NamedTuple):
    agent: str | None = None
    model: str | None = None
    team: str | None = None

    @classmethod
    def shared_by(cls, several: Iterable["Attribution"]) -> "Attribution":
        """Only what they agree on, so that nobody is blamed for another's mistake."""
        columns = map(set, zip(*several, strict=True))
        return cls(*(names.pop() if len(names) == 1 else None for names in columns))

    def given(self) -> dict[str, str]:
        """A label is never worth the loss of its event, so one that is no name is left out."""
        return {
            field: name
            for field, name in zip(self._fields, self, strict=True)
            if isinstance(name, str) and 0 < len(name) <= _LONGEST and name.isprintable()
        }

    def on(self, one: _Named) -> _Named:
        """What it names itself stands."""
        missing = {field: name for field, name in self.given().items() if not getattr(one, field)}
        return cast("_Named", one.model_copy(update=missing)) if missing else one
