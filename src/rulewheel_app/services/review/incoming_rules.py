"""The preview of rules that come from elsewhere: a pack's, or the person's from another machine."""

from collections.abc import Sequence
from typing import Literal

from rulewheel.domain.rules import RuleContent, Severity
from rulewheel.domain.values import Value
from rulewheel_app.services.review.approval_explained import limits_of, tried_out
from rulewheel_app.services.review.replay.past import past_of
from rulewheel_app.services.review.replay.replay_checks import can_replay, replay
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.review.repository_objections import repository_of
from rulewheel_app.services.workspace import Workspace


class IncomingRule(RuleContent):
    id: str = ""
    change: Literal["new", "changed", "removed", "kept"]
    mode: Literal["off", "shadow", "enforced"]
    conflicts: tuple[str, ...] = ()
    enforcement: tuple[str, ...] = ()
    replay: Replay | None = None


class Incoming(Value):
    """An approval must carry the `digest`. It is empty if there is nothing to approve."""

    summary: str
    digest: str
    rules: tuple[IncomingRule, ...]


def tried_here(workspace: Workspace, rules: Sequence[IncomingRule]) -> tuple[IncomingRule, ...]:
    """Each new or changed check is run on the repository's files, and replayed on its past."""
    news = [n for n, rule in enumerate(rules) if rule.change in ("new", "changed")]
    tried, repository, replays = list(rules), repository_of(workspace), {}
    if replayed := [n for n in news if can_replay(rules[n].check)]:
        with past_of(workspace) as past:
            replays = dict(zip(replayed, replay([rules[n] for n in replayed], past), strict=True))
    for number, rule in ((n, rules[n]) for n in news):
        trial = repository.run(rule) if repository else None
        lines = *limits_of(rule), *tried_out(rule, trial), rule.check.enforcement, _force(rule)
        update = {"enforcement": tuple(filter(None, lines)), "replay": replays.get(number)}
        tried[number] = rule.model_copy(update=update)
    return tuple(tried)


def _force(rule: IncomingRule) -> str:
    if rule.mode == "off":
        return "It stays switched off."
    if not rule.check.runs:
        return "It never blocks."
    if rule.mode == "shadow":
        return "It starts in shadow: it reports and never blocks."
    is_low = rule.severity is Severity.LOW
    return f"It is enforced: it {'only warns, as its severity is LOW' if is_low else 'blocks'}."
