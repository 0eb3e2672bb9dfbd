"""Whether this database is the one that the topics' steps came from.

An empty one must not take new steps: they would reuse the numbers of those on the topic.
"""

from rulewheel.broker import Broker
from rulewheel.errors import OutageError
from rulewheel.events.envelope import Topic
from rulewheel.topics import reading
from rulewheel_projections.sql.bookmarks import Bookmarks
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.outbox import enqueue_journal


class Attachment:
    def __init__(self, database: Database, broker: Broker) -> None:
        self._database = database
        self._broker = broker
        self._marks = Bookmarks(database, "", "attachment")

    def require(self) -> None:
        """New topics are attached to at once. Otherwise it is an outage until a replay."""
        if self._is_attached():
            return
        with self._database.turn("attachment"):
            if self._is_attached():
                return
            with reading(self._broker) as reader:
                has_history = any(reader.ends(Topic.DECISIONS).values())
            if has_history:
                raise OutageError(
                    "the topics hold steps that this database lacks: "
                    "run `rulewheel rebuild --from-topics`"
                )
            with self._database.writing() as connection:
                enqueue_journal(connection)
            self.confirm()

    def confirm(self) -> None:
        self._marks.put({self._broker.namespace: "attached"})

    def _is_attached(self) -> bool:
        return self._broker.namespace in self._marks.all()
