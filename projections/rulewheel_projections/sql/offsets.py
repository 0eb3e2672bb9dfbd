"""How far a reader has come in the topics.

Kafka's own commits say where a worker resumes. These follow each batch at once, so that a
command can tell when its events have been applied.
"""

from collections.abc import Iterable

from sqlalchemy import delete, select

from rulewheel.events.envelope import Topic
from rulewheel.events.log import Position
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
        rows = self._database.read(select(offsets).filter_by(reader=self._reader))
        return {(Topic(row.topic), row.partition): row.next_offset for row in rows}

    def advance(self, reached: NextOffsets) -> None:
        rows = [
            {"reader": self._reader, "topic": topic.value, "partition": part, "next_offset": offset}
            for (topic, part), offset in sorted(reached.items())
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

    def forget(self) -> None:
        self._database.write(delete(offsets).filter_by(reader=self._reader))
