"""Telling a transcript's prompt from one that has already come in by another way.

A prompt with a turn has the id that a hook gave it. But SpecStory and mid-turn prompts name no
turn, and an older fork renames it, so prompts are also known by their row and by their words.
"""

from collections import defaultdict
from functools import cached_property

from rulewheel.domain.corrections import Remark
from rulewheel.events.envelope import Topic
from rulewheel.ids import content_id
from rulewheel.language.detector.prompt_event import prompt_id
from rulewheel_app.agents.chat_messages import ChatPrompt
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.schema import corrections

SOURCE = "rulewheel/transcript"


class Repeats:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._bookmarks = workspace.bookmarks("prompts")
        self._seen = set(self._bookmarks.all())
        self._unsaved: set[str] = set()

    def new_id(self, prompt: ChatPrompt) -> str | None:
        """None for a repeat."""
        id_ = prompt_id(prompt.conversation, prompt.turn, prompt.text)
        words = prompt_id(prompt.conversation, None, prompt.text)
        marks = {id_, *([content_id(prompt.row, prompt.text)] if prompt.row else [])}
        is_repeat = (
            not self._seen.isdisjoint(marks)
            or _taken(words) in self._seen
            or self._came_otherwise(prompt.conversation, words)
        )
        marks |= {words} if prompt.turn or is_repeat else {_taken(words)}
        self._unsaved |= marks - self._seen
        self._seen |= marks
        return None if is_repeat else id_

    def save(self) -> None:
        """Once the prompts are durable."""
        self._bookmarks.put(dict.fromkeys(self._unsaved, ""))
        self._unsaved = set()

    def _came_otherwise(self, conversation: str, words: str) -> bool:
        with self._workspace.reading() as state:
            contents = (state.correction(id_).content for id_ in self._caught[conversation])
            return bool(state.journal.forgotten(Topic.CORRECTIONS, [words])) or any(
                isinstance(content, Remark) and prompt_id(conversation, None, content.text) == words
                for content in contents
            )

    @cached_property
    def _caught(self) -> dict[str, list[str]]:
        """By conversation, the corrections that came from no transcript."""
        query = corrections.select().where(
            corrections.c.project == self._workspace.project,
            corrections.c.conversation.is_not(None),
            corrections.c.path.is_(None),
            corrections.c.source != SOURCE,
        )
        ids = defaultdict(list)
        with self._workspace.reading() as state:
            for row in state.connection.execute(query):
                ids[row.conversation].append(row.id)
        return ids


def _taken(words: str) -> str:
    """Marks words that were taken without a turn, so that they stand for any turn."""
    return content_id("taken", words)
