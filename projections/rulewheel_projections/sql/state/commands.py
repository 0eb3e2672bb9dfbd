"""What became of each command."""

from dataclasses import dataclass

from rulewheel_projections.sql.schema import commands
from rulewheel_projections.sql.state.rows import Rows


@dataclass(frozen=True)
class Outcome:
    waits_for: str | None = None
    refusal: str | None = None


class Commands(Rows):
    table = commands

    def outcome(self, command_id: str) -> Outcome | None:
        """None until it has been handled."""
        query = self._select(commands.c.waits_for, commands.c.refusal)
        row = self._run(query.where(commands.c.id == command_id)).first()
        return Outcome(row.waits_for, row.refusal) if row else None

    def step_of(self, command_id: str) -> int:
        """The last that dealt with it."""
        return int(self._value("sequence", id=command_id) or 0)

    def waiting_for(self, proposal_id: str) -> list[str]:
        query = self._select(commands.c.id).where(commands.c.waits_for == proposal_id)
        return list(self._run(query.order_by(commands.c.sequence)).scalars())

    def put(self, command_id: str, sequence: int, outcome: Outcome) -> None:
        self._put({"id": command_id}, sequence=sequence, **vars(outcome))
