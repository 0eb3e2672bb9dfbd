"""The rules of every level that a person may see, retired ones too, with their conflicts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from rulewheel.domain.links import Relation
from rulewheel.domain.rules import Rule, RuleContent
from rulewheel.domain.search import Kind, Query
from rulewheel.errors import BadInputError
from rulewheel.ids import id_among
from rulewheel.learning.comparing.conflicts import conflicts_among
from rulewheel.levels.compose import Level
from rulewheel.measures.standing import Standing
from rulewheel.publication.public_rule import public
from rulewheel_app.destinations.levels import Origin, PlacedRule, placed_rules
from rulewheel_app.services.personal.home import has_journal, home_beside, personal_beside
from rulewheel_app.services.rules.read_rules import MOST_MATCHES, holds_words, search_documents
from rulewheel_app.services.sync.rules_in_force import bundled, may_outrank, other_levels
from rulewheel_app.services.workspace import Workspace
from rulewheel_streams.jobs.standings import standings_of


@dataclass(frozen=True)
class CatalogRule:
    rule: Rule
    origin: Origin

    @cached_property
    def content(self) -> RuleContent:
        """As it may be shown."""
        return public(self.rule.content)

    @property
    def is_live(self) -> bool:
        return not (self.rule.retired_at or self.origin.switched_off)


@dataclass(frozen=True)
class RuleFilter:
    """`status` is a maturity, or `retired`. Without it, only words find a retired rule."""

    words: str = ""
    status: str | None = None
    severity: str | None = None
    level: Level | None = None

    def admits(self, one: CatalogRule) -> bool:
        rule = one.rule
        return (
            (rule.status == self.status if self.status else bool(self.words) or not rule.retired_at)
            and self.severity in (None, rule.content.severity)
            and self.level in (None, one.origin.level)
        )


class _Levels(NamedTuple):
    own: list[Rule]
    packs: list[PlacedRule]
    personal: list[Rule]
    trusted: bool


class _Composed:
    def __init__(self, levels: _Levels) -> None:
        self.levels = levels
        own, packs, personal, trusted = levels
        ours, mine = ([bundled(r) for r in some if not r.retired_at] for some in (own, personal))
        placed = placed_rules(ours, packs, mine, trusted)
        self.losers = [rule for rule in placed if rule.gives_way_to]
        origins = {rule.id: rule.origin for rule in placed}
        by_level = {"project": own, "pack": list(map(_as_rule, packs)), "personal": personal}
        self.all: Mapping[str, CatalogRule] = {
            rule.id: CatalogRule(rule, Origin.model_validate(origins.get(rule.id, retired)))
            for level, rules in by_level.items()
            for retired in [{"level": level, "in_force": False}]
            for rule in rules
        }

    @cached_property
    def unlinked_conflicts(self) -> list[tuple[CatalogRule, CatalogRule, str]]:
        """A journal has links only among its own rules."""
        live = [one for one in self.all.values() if one.is_live]
        outsiders = [n for n, one in enumerate(live) if one.origin.level != "project"]
        return [
            (live[m], live[n], clash.mutual)
            for m, n, clash in conflicts_among([one.rule.content for one in live], outsiders)
            if not live[m].origin.level == live[n].origin.level == "personal"
        ]


def _composed(project: str, levels: _Levels) -> _Composed:
    """Each page of the console asks. Rules that have not changed are quick to compare."""
    kept = _latest(project)
    if not kept or (composed := kept[0]).levels != levels:
        kept[:] = [composed := _Composed(levels)]
    return composed


@lru_cache(maxsize=16)
def _latest(_project: str) -> list[_Composed]:
    return []


class Catalog:
    """The project's come first, and then its packs' and the person's, each the newest first.

    `fault` says why a level could not be read. The others are still there.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.fault = workspace, ""
        with workspace.reading() as state:
            own = list(state.rules.by_id(retired_too=True).values())[::-1]
            self._links = state.links.all()
        try:
            packs = other_levels(workspace, workspace.folder)[0]
        except BadInputError as error:
            packs, self.fault = [], str(error)
        personal = []
        if workspace.has_personal_rules and has_journal(home_beside(workspace)):
            with personal_beside(workspace) as kept, kept.reading() as state:
                personal = list(state.rules.by_id(retired_too=True).values())[::-1]
                self._links += state.links.all()
        levels = _Levels(own, packs, personal, may_outrank(workspace, personal))
        self._composed = _composed(workspace.project, levels)
        self.all = self._composed.all

    def named(self, prefix: str) -> CatalogRule:
        return self.all[id_among(self.all, prefix, "rule", self._workspace.project)]

    def keeper_of(self, one: CatalogRule) -> AbstractContextManager[Workspace]:
        """The workspace that has its record."""
        is_personal = one.origin.level == "personal"
        return personal_beside(self._workspace) if is_personal else nullcontext(self._workspace)

    def find(self, wanted: RuleFilter) -> list[CatalogRule]:
        """With words, the best match first, and the retired ones last."""
        fitting = {id_: one for id_, one in self.all.items() if wanted.admits(one)}
        if not wanted.words:
            return list(fitting.values())
        query = Query(wanted.words, Kind.RULE, wanted.status, wanted.severity, limit=MOST_MATCHES)
        ids = [one.document.id for one in search_documents(self._workspace, query)]
        others = (one for one in fitting.values() if one.origin.level != "project")
        ids += [one.rule.id for one in others if holds_words(one.rule.id, one.content, query)]
        found = (fitting[id_] for id_ in ids if id_ in fitting)
        return sorted(found, key=lambda one: bool(one.rule.retired_at))

    def standings(self, some: Sequence[CatalogRule]) -> dict[str, Standing]:
        """A pack's rule has no trial, and so none."""
        found: dict[str, Standing] = {}
        for level in ("project", "personal"):
            if own := [one for one in some if one.origin.level == level]:
                with self.keeper_of(own[0]) as keeper, keeper.reading() as state:
                    each = standings_of(state, keeper.deployment.clock(), [r.rule for r in own])
                found |= {standing.rule.id: standing for standing in each}
        return found

    @cached_property
    def conflicts(self) -> dict[str, list[tuple[CatalogRule, str]]]:
        """By rule, each other that cannot be followed with it, and why."""
        found = defaultdict(list)
        for one, other, reason in self.conflicting_pairs:
            found[one.rule.id].append((other, reason))
            found[other.rule.id].append((one, reason))
        return found

    @cached_property
    def conflicting_pairs(self) -> list[tuple[CatalogRule, CatalogRule, str]]:
        live = {id_: one for id_, one in self.all.items() if one.is_live}
        linked = [
            (live[link.rule_id], live[link.target_id], link.reason or f"{link.actor} said so")
            for link in self._links
            if link.relation is Relation.CONFLICTS_WITH
            if link.rule_id in live and link.target_id in live
        ]
        settled = [
            (live[loser.id], live[id_], reason)
            for loser in self._composed.losers
            for id_, reason in loser.gives_way_to
        ]
        pairs = (*linked, *self._composed.unlinked_conflicts, *settled)
        return list({frozenset((p[0].rule.id, p[1].rule.id)): p for p in pairs}.values())


def _as_rule(rule: PlacedRule) -> Rule:
    return Rule(
        **rule.model_dump(include={"id", "proposal_id", "maturity"}),
        **dict.fromkeys(("approved_at", "revised_at", "trial_since"), rule.approved_at),
        content=RuleContent(**{name: getattr(rule, name) for name in RuleContent.model_fields}),
        approved_by=rule.source,
    )
