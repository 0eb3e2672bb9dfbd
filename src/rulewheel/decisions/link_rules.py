"""Links between rules: those that a person enters, and those that a rule's content implies."""

from collections import defaultdict, deque
from collections.abc import Container, Iterable, Iterator, Sequence

from rulewheel.domain.links import Link, Relation
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import (
    CommandRefused,
    Decision,
    RuleAwaited,
    RulesLinked,
    RulesUnlinked,
)
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import LinkCommand, UnlinkRules
from rulewheel.learning.comparing.conflicts import Rivals, conflict, refinement

_MOST_UNINDEXED = 32


class _Index:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.held = set(map(id, rules))
        self._rules = rules
        self._rivals = Rivals([rule.content for rule in rules])

    def rivals_of(self, rule: Rule) -> list[Rule]:
        return [self._rules[position] for position in self._rivals.of(rule.content)]


_LATEST = deque([_Index(())], maxlen=1)


def decide_link(
    event: Event[LinkCommand], rule_ids: Container[str], links: Sequence[Link]
) -> list[Decision]:
    link = event.data.link
    if link.rule_id == link.target_id:
        return [CommandRefused(command_id=event.id, reason="a rule cannot be linked to itself")]
    # Always the lesser id first, so that commands about one pair resume in their own order.
    for rule_id in sorted((link.rule_id, link.target_id)):
        if rule_id not in rule_ids:
            return [RuleAwaited(command_id=event.id, rule_id=rule_id)]
    known = next((one for one in links if one.key == link.key), None)
    if isinstance(event.data, UnlinkRules):
        return [RulesUnlinked(link=link)] if known else []
    if _closes_a_cycle(link, links):
        way_back = f"{link.relation} already leads from rule {link.target_id} to {link.rule_id}"
        return [CommandRefused(command_id=event.id, reason=f"that would make a cycle: {way_back}")]
    return [] if link == known else [RulesLinked(link=link)]


def detect_links(rule: Rule, others: Iterable[Rule], links: Sequence[Link]) -> list[Decision]:
    """For a rule that is new or revised. What a person entered is left as it is."""
    rivals = (other for other in _rivals(rule, list(others)) if other.id != rule.id)
    found = {link.key: link for rival in rivals for link in _implied(rule, rival)}
    ended = [
        link
        for link in links
        if link.detected and rule.id in (link.rule_id, link.target_id) and link.key not in found
    ]
    standing = {link.key: link for link in links if link not in ended}
    decisions: list[Decision] = [RulesUnlinked(link=link) for link in ended]
    for key, link in sorted(found.items()):
        known = standing.get(key)
        news = known is None or (known.detected and known != link)
        if news and not _closes_a_cycle(link, standing.values()):
            standing[key] = link
            decisions.append(RulesLinked(link=link))
    return decisions


def _rivals(rule: Rule, others: Sequence[Rule]) -> list[Rule]:
    """From one approval to the next few rules change, so only those are indexed afresh."""
    if len(others) <= _MOST_UNINDEXED:
        return _Index(others).rivals_of(rule)
    index = _LATEST[0]
    if len(newer := [other for other in others if id(other) not in index.held]) > _MOST_UNINDEXED:
        _LATEST.append(index := _Index(others))
        newer = []
    current = set(map(id, others))
    older = [other for other in index.rivals_of(rule) if id(other) in current]
    return older + _Index(newer).rivals_of(rule)


def _implied(one: Rule, other: Rule) -> Iterator[Link]:
    if clash := conflict(one.content, other.content):
        yield Link.between(one.id, Relation.CONFLICTS_WITH, other.id, reason=clash.mutual)
        return
    for narrow, wide in ((one, other), (other, one)):
        if reason := refinement(narrow.content, wide.content):
            yield Link.between(narrow.id, Relation.REFINES, wide.id, reason=reason)


def _closes_a_cycle(link: Link, links: Iterable[Link]) -> bool:
    if not link.relation.directed:
        return False
    targets = defaultdict(list)
    for one in links:
        if one.relation is link.relation:
            targets[one.rule_id].append(one.target_id)
    ahead = [link.target_id]
    while ahead and link.rule_id not in ahead:
        ahead = [target for rule_id in ahead for target in targets.pop(rule_id, ())]
    return bool(ahead)
