"""The rules in force for a call: the journal's, and the committed ones that it may not know."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from rulewheel.checks.scope import in_scope
from rulewheel.domain.search import Query
from rulewheel.ids import id_among
from rulewheel.syntax.languages import language_of
from rulewheel_app.destinations.bundle import merged
from rulewheel_app.destinations.bundle_file import carried_bundle
from rulewheel_app.destinations.levels import PlacedRule
from rulewheel_app.repo.committed_project import carrier_of, project_in
from rulewheel_app.services.personal.home import personal_beside
from rulewheel_app.services.rules.read_rules import conflicts_of, holds_words, search_documents
from rulewheel_app.services.sync.rules_in_force import (
    all_levels,
    mirrors_of,
    own_bundle,
    require_known,
)
from rulewheel_app.services.workspace import Workspace

Opposed = tuple[PlacedRule, PlacedRule, str]


class Rulebook:
    """`rules` has the most useful first. `all` also has those that are off or give way."""

    def __init__(self, workspace: Workspace, top: Path | None) -> None:
        self._workspace = workspace
        carrier = top and carrier_of(top)
        ours = carrier and project_in(carrier) in (None, workspace.project)
        committed = carried_bundle(top, workspace.project) if top and ours else None
        if top is None:
            with workspace.reading() as state:
                committed = mirrors if (mirrors := mirrors_of(state)).rules else None
        own = own_bundle(workspace)
        self.all = {r.id: r for r in all_levels(workspace, top, merged(own, committed).rules)}
        self.rules = {id_: rule for id_, rule in self.all.items() if rule.in_force}
        self._in_journal = {rule.id for rule in own.rules}
        if not self.all and committed is None:
            require_known(workspace)

    def named(self, prefix: str) -> PlacedRule:
        return self.all[id_among(self.all, prefix, "rule", self._workspace.project)]

    def record_of(self, rule: PlacedRule) -> dict[str, Any]:
        """Its counts and its links."""
        is_personal = rule.level == "personal"
        keeper = personal_beside(self._workspace) if is_personal else nullcontext(self._workspace)
        with keeper as workspace, workspace.reading() as state:
            return {
                "evaluations": state.verdicts.counts().get(rule.id, 0),
                "findings": state.findings.counts().get(rule.id, 0),
                "links": tuple(state.links.touching(rule.id)),
            }

    def about(self, paths: Sequence[str]) -> list[PlacedRule]:
        """No path means all."""
        rules = self.rules.values()
        return [r for r in rules if not paths or any(_concerns(r, path) for path in paths)]

    def search(self, query: Query) -> list[PlacedRule]:
        found = search_documents(self._workspace, query)
        ranked = [self.rules[f.document.id] for f in found if f.document.id in self.rules]
        others = (rule for rule in self.rules.values() if rule.id not in self._in_journal)
        return [*ranked, *(r for r in others if holds_words(r.id, r, query))][: query.limit]

    def conflicts(self, rule: PlacedRule | None) -> Iterator[Opposed]:
        """All, or one rule's. The graph has them already for the rules that the journal knows."""
        from rulewheel.learning.comparing.conflicts import conflicts_among  # slow to load

        for found in conflicts_of(self._workspace).items:
            ids = {found.rule.id, found.other.id}
            if ids <= self.all.keys() and (rule is None or rule.id in ids):
                reason = found.reason or "a person said so"
                yield self.all[found.rule.id], self.all[found.other.id], reason
        live = [one for one in self.all.values() if not one.switched_off]
        outsiders = [n for n, one in enumerate(live) if one.id not in self._in_journal]
        for m, n, clash in conflicts_among(live, outsiders):
            if rule is None or rule.id in (live[m].id, live[n].id):
                yield live[m], live[n], clash.mutual


def _concerns(rule: PlacedRule, path: str) -> bool:
    if rule.check.reads_files and not rule.check.swap and language_of(path):
        return rule.active.applies_to(path)
    return in_scope(rule.scope, path)
