"""The rules of every level as `rules list` and `rules show` print them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from rulewheel.domain.rules import Severity
from rulewheel.domain.search import Found, Kind, Query, content_document
from rulewheel.errors import RulewheelError
from rulewheel.ids import id_among
from rulewheel.levels.compose import Level
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.destinations.levels import Origin, PlacedRule, placed_rules
from rulewheel_app.services.personal.home import has_journal, home_beside, personal_beside
from rulewheel_app.services.review.views import RuleView
from rulewheel_app.services.rules.read_rules import holds_words, list_rules
from rulewheel_app.services.rules.rulebook import Rulebook
from rulewheel_app.services.sync.committed_rules import views_of
from rulewheel_app.services.sync.rules_in_force import may_outrank, other_levels
from rulewheel_app.services.workspace import Workspace


class ListedRule(RuleView, Origin):
    """With what only this machine knows."""

    paused_until: datetime | None = None

    @property
    def state(self) -> str:
        if self.switched_off:
            return "off"
        note = " (paused)" if self.paused_until else " (gives way)" * bool(self.conflict)
        return self.status + note


def with_other_levels(
    workspace: Workspace, folder: Path, own: Sequence[RuleView], retired: bool = False
) -> list[ListedRule]:
    """`own` are the project's, and come first."""
    if workspace.project == PERSONAL_PROJECT:
        return _listed((), [], own)
    personal: list[RuleView] = []
    if workspace.has_personal_rules and has_journal(home_beside(workspace)):
        with personal_beside(workspace) as kept:
            personal = list_rules(kept, retired)[0]
    packs = other_levels(workspace, folder)[0]
    taken = list(zip(views_of(workspace, packs), packs, strict=True))
    return _listed(own, taken, personal, may_outrank(workspace, personal))


def pack_rule_named(workspace: Workspace, folder: Path, prefix: str) -> RuleView | None:
    """Only if the id fits no rule of the journal."""
    packs = {
        r.id: r for r in other_levels(workspace, folder)[0] if prefix and r.id.startswith(prefix)
    }
    with workspace.reading() as state:
        if not packs or any(id_.startswith(prefix) for id_ in state.rules.by_id(retired_too=True)):
            return None
    return views_of(workspace, [packs[id_among(packs, prefix, "rule", workspace.project)]])[0]


def found_in_other_levels(workspace: Workspace, folder: Path, query: Query) -> Iterator[Found]:
    """The project's index has neither its packs' rules nor the person's."""
    packs, personal = other_levels(workspace, folder)
    for rule in (*(one for one in packs if one.in_force), *personal):
        document = content_document(Kind.RULE, rule.id, rule, rule.maturity)
        fits = all(getattr(document, name) == value for name, value in query.filters.items())
        if fits and holds_words(rule.id, rule, query):
            yield Found(document, document.title)


def origin_of(workspace: Workspace, folder: Path, view: RuleView) -> Origin:
    """As things stand in this folder."""
    with suppress(RulewheelError):  # a damaged file does not keep a rule from being shown
        if rule := Rulebook(workspace, folder).all.get(view.id):
            return Origin.model_validate(rule.origin)
    level: Level = "personal" if view.project_id == PERSONAL_PROJECT else "project"
    return Origin(level=level, in_force=not view.retired_at)


def _listed(
    own: Sequence[RuleView],
    packs: Sequence[tuple[RuleView, PlacedRule]],
    personal: Sequence[RuleView],
    trusted: bool = True,
) -> list[ListedRule]:
    placed = placed_rules(_bundled(own), (rule for _, rule in packs), _bundled(personal), trusted)
    origins = {rule.id: rule.origin for rule in placed}
    levels = {"project": own, "pack": [view for view, _ in packs], "personal": personal}
    return [
        ListedRule(**dict(view) | origins.get(view.id, {"level": level, "in_force": False}))
        for level, views in levels.items()
        for view in views
    ]


def _bundled(views: Sequence[RuleView]) -> list[BundledRule]:
    return [
        BundledRule(
            **dict(view),
            maturity=view.maturity_level,
            blocks=not view.shadow and view.severity is not Severity.LOW,
        )
        for view in views
        if not view.retired_at
    ]
