"""Finding the lessons that several projects have each made a rule of.

Only approved rules take part, in their public form. No evidence of a project is in the result.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from rulewheel.domain.graph import LessonRule, SharedLesson
from rulewheel.domain.model_ports import Embedder
from rulewheel.domain.rules import Rule
from rulewheel.domain.vectors import pack
from rulewheel.errors import ModelUnavailableError
from rulewheel.ids import content_id
from rulewheel.learning.comparing.lesson_groups import lessons_among
from rulewheel.learning.comparing.lesson_likeness import Teaching
from rulewheel_projections.sql.public_documents import shown
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import Store


class SharedLessons:
    """It remembers its work, so asking again costs little until a rule changes."""

    def __init__(
        self, store: Store, embedder: Embedder | None, notify: Callable[[str], None]
    ) -> None:
        self._store = store
        self._embedder = embedder
        self._notify = notify
        self._embedded: dict[str, dict[str, str]] = {}
        self._known: dict[tuple[str, str], tuple[Rule, Teaching]] = {}
        self._last: tuple[object, list[SharedLesson]] = None, []

    def find(self) -> list[SharedLesson]:
        """Those of most projects first."""
        self._known = dict(self._read())
        keys = sorted(self._known, key=self._age)
        if len({project for project, _ in keys}) < 2:
            return []
        teachings = self._with_meaning([self._known[key][1] for key in keys])
        if self._last[0] != (keys, teachings):
            lessons = [
                self._lesson([keys[position] for position in positions])
                for positions in lessons_among(teachings)
            ]
            shared = [one for one in lessons if len(one.projects) > 1]
            self._last = (keys, teachings), sorted(shared, key=lambda s: (-len(s.projects), s.id))
        return self._last[1]

    def _age(self, key: tuple[str, str]) -> tuple[datetime, tuple[str, str]]:
        return self._known[key][0].approved_at, key

    def _read(self) -> Iterator[tuple[tuple[str, str], tuple[Rule, Teaching]]]:
        for project in self._store.projects():
            with self._store.reading(project) as state:
                for rule in state.rules.by_id().values():
                    known = self._known.get((project, rule.id))
                    if known is None or known[0] != rule:
                        known = rule, Teaching(shown(rule.content), _recorded(state, rule))
                    yield (project, rule.id), known

    def _with_meaning(self, teachings: Sequence[Teaching]) -> list[Teaching]:
        """A statement is embedded where nothing was recorded, as for a rule that a person wrote."""
        if (embedder := self._embedder) is None:
            return list(teachings)
        lacking = {one.content.statement for one in teachings if embedder.name not in one.vectors}
        self._embedded = {text: self._embedded[text] for text in lacking & self._embedded.keys()}
        if new := sorted(lacking - self._embedded.keys()):
            try:
                for text, vector in zip(new, embedder.embed(new), strict=True):
                    self._embedded[text] = {embedder.name: pack(embedder.name, vector).vector}
            except ModelUnavailableError as error:
                self._notify(
                    f"No embedding model ({error}). Some rules are compared by words alone."
                )
        return [
            replace(one, vectors={**self._embedded.get(one.content.statement, {}), **one.vectors})
            for one in teachings
        ]

    def _lesson(self, keys: Sequence[tuple[str, str]]) -> SharedLesson:
        rules = [
            LessonRule(project=key[0], rule_id=key[1], statement=content.statement)
            for key in sorted(keys)
            for content in [self._known[key][1].content]
        ]
        projects = tuple(sorted({project for project, _ in keys}))
        return SharedLesson(id=content_id("lesson", *keys[0]), projects=projects, rules=(*rules,))


def _recorded(state: Project, rule: Rule) -> dict[str, str]:
    """The meaning of the remarks that it was drafted from, unless it has been reworded."""
    proposal = state.proposals.get(rule.proposal_id)
    if proposal is None or rule.revision > 1 or proposal.edited_fields or proposal.draft.worded_by:
        return {}
    cluster = state.clusters.get(proposal.cluster_id or "")
    return cluster.centroid.vectors if cluster and cluster.centroid.family == "remark" else {}
