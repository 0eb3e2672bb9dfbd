"""What follows when rules are taken in from a repository's files."""

from collections.abc import Mapping, Sequence

from rulewheel.decisions.link_rules import detect_links
from rulewheel.domain.links import Link
from rulewheel.domain.rules import Rule
from rulewheel.events.decisions import Decision, RuleTakenIn
from rulewheel.learning.comparing.conflicts import Rivals


def take_in(
    taken: Sequence[Rule], in_force: Mapping[str, Rule], links: Sequence[Link]
) -> list[Decision]:
    """A fresh clone takes all its rules at once, so their rivals are indexed once."""
    rules = [r for r in {**in_force, **{r.id: r for r in taken}}.values() if not r.retired_at]
    rivals = Rivals([rule.content for rule in rules])
    linking: dict[str, Decision] = {}
    for rule in taken:
        near = [] if rule.retired_at else [rules[n] for n in rivals.of(rule.content)]
        linking |= {one.model_dump_json(): one for one in detect_links(rule, near, links)}
    return [*(RuleTakenIn(rule=rule) for rule in taken), *linking.values()]
