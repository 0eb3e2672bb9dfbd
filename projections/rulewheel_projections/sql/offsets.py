"""How far a reader has come in the topics.

Kafka's own commits say where a worker resumes. These follow each batch at once, so that a
command can tell when its events have been applied. A project's lane that has overtaken the others
on a partition has an offset of its own, until they catch up.
"""

from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import ColumnElement, delete, select

from rulewheel.events.envelope import Topic
from rulewheel.events.log import Position
from rulewheel.ids import content_id
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.schema import offsets
from rulewheel_projections.sql.statements import upsert

NextOffsets = dict[tuple[Topic, int], int]


def after(positions: Iterable[Position]) -> NextOffsets:
    reached: NextOffsets = {}
    for one in positions:
        place = one.topic, one.partition
        reached[place] = max(reached.get(place, 0), one.offset + 1)
    return reached


class Offsets:
    def __init__(self, database: Database, reader: str = "workers") -> None:
        self._database = database
        self._reader = reader

    def all(self) -> NextOffsets:
        return self.of_lanes(())[None]

    def of_lanes(self, lanes: Collection[str | None]) -> dict[str | None, NextOffsets]:
        """How far each has come. None stands for all lanes together, and is always there."""
        named = {self._name_of(lane): lane for lane in (None, *lanes)}
        found: dict[str | None, NextOffsets] = {lane: {} for lane in named.values()}
        for row in self._database.read(select(offsets).where(offsets.c.reader.in_(named))):
            found[named[row.reader]][Topic(row.topic), row.partition] = row.next_offset
        for own in found.values():
            own |= {place: max(end, own.get(place, 0)) for place, end in found[None].items()}
        return found

    def advance(
        self,
        reached: NextOffsets,
        ahead: Mapping[str, NextOffsets] | None = None,
        tidy: bool = False,
    ) -> None:
        """`tidy` drops the offsets of the lanes that are ahead no longer."""
        rows = [
            {"reader": name, "topic": topic.value, "partition": part, "next_offset": offset}
            for lane, own in [(None, reached), *(ahead or {}).items()]
            for name in [self._name_of(lane)]
            for (topic, part), offset in sorted(own.items())
        ]
        with self._database.writing() as connection:
            insert = upsert(connection, offsets)
            further = insert.on_conflict_do_update(
                index_elements=list(offsets.primary_key),
                set_={"next_offset": insert.excluded.next_offset},
                where=insert.excluded.next_offset > offsets.c.next_offset,
            )
            if rows:
                connection.execute(further, rows)
            for (topic, part), offset in reached.items() if tidy else ():
                passed = delete(offsets).filter_by(topic=topic.value, partition=part)
                connection.execute(passed.where(self._of_a_lane, offsets.c.next_offset <= offset))

    def forget(self) -> None:
        own = offsets.c.reader == self._reader
        self._database.write(delete(offsets).where(own | self._of_a_lane))

    def _name_of(self, lane: str | None) -> str:
        return self._reader if lane is None else f"{self._reader} {content_id(lane)}"

    @property
    def _of_a_lane(self) -> ColumnElement[bool]:
        return offsets.c.reader.startswith(f"{self._reader} ")
