"""Reading how each rule has fared. A few queries, however many rules there are."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from rulewheel.decisions.rule_reach import reaches
from rulewheel.domain.proposals import AnalysisType
from rulewheel.domain.rules import Rule
from rulewheel.measures.effect import Effect, effect_of
from rulewheel.measures.standing import ACTIVITY_DAYS, Evidence, Recurrence, Standing
from rulewheel_projections.sql.state.findings import Tally
from rulewheel_projections.sql.state.patterns import Instance
from rulewheel_projections.sql.state.project import Project

_IDS_IN_A_QUERY = 500


def standings_of(
    state: Project, now: datetime, rules: Sequence[Rule] | None = None, earlier_too: bool = False
) -> list[Standing]:
    """Of these rules, or else of all that are in force. What came after `now` is left out.

    So are the corrections from before a rule's approval, which are most, unless `earlier_too`.
    """
    ids = ids_to_ask_for(rules)
    rules = list(state.rules.by_id().values()) if rules is None else rules
    lately = now - timedelta(days=ACTIVITY_DAYS)
    tallies, kept = state.findings.tallies(ids, now), state.findings.evidence(ids, now)
    instances = state.patterns.instances(ids, now, earlier_too)
    evaluated = state.verdicts.use(ids, lately, now)
    delivered = state.deliveries.use(ids, lately, now)
    standings = []
    for rule in rules:
        tally = tallies.get(rule.id, Tally())
        corrections = _corrections(state, rule, instances[rule.id], earlier_too)
        evaluations, deliveries = evaluated[rule.id], delivered[rule.id]
        clean_since = max([rule.trial_since, *(one.occurred_at for one in corrections[-1:])])
        evidence = kept.get(rule.id, Evidence())
        if not rule.content.check.runs and deliveries.in_trial:
            # A delivery at the very start of the trial is in it, and one with a recurrence is not.
            since = clean_since - timedelta(microseconds=clean_since == rule.trial_since)
            clean, days = state.deliveries.count_after(rule.id, since, now)
            evidence = Evidence(clean, clean, days)
        standings.append(
            Standing(
                rule=rule,
                at=now,
                true_findings=tally.true,
                false_findings=tally.false,
                last_false=tally.last_false,
                evaluations=evaluations.lately,
                deliveries=deliveries.lately,
                last_active=max(filter(None, (evaluations.last, deliveries.last)), default=None),
                corrections=corrections,
                trial_deliveries=deliveries.in_trial,
                evidence=evidence,
                clean_since=clean_since,
            )
        )
    return standings


def effects_of(
    state: Project, standings: Sequence[Standing]
) -> tuple[list[Effect], dict[str, str]]:
    """Of standings with their earlier corrections too. Also each correction's channel."""
    timeline = state.patterns.timeline(len(standings))
    own = sorted({one.correction_id for each in standings for one in each.corrections})
    channels = state.patterns.channels_of(own)
    return [effect_of(standing, timeline, channels) for standing in standings], channels


def recurrence_counts(state: Project, until: datetime) -> dict[str, int]:
    """By rule, all since its approval, whatever was revised or retired since."""
    instances = state.patterns.instances(None, until, earlier_too=False)
    return {
        id_: sum(one.occurred_at > rule.approved_at for one in _first_of_each_occasion(own))
        for id_, own in instances.items()
        if (rule := state.rules.get(id_))
    }


def ids_to_ask_for(rules: Sequence[Rule] | None) -> list[str] | None:
    """None stands for all, which is quicker than naming many."""
    return None if rules is None or len(rules) > _IDS_IN_A_QUERY else [rule.id for rule in rules]


def _corrections(
    state: Project, rule: Rule, instances: Sequence[Instance], earlier_too: bool
) -> tuple[Recurrence, ...]:
    """One for each occasion."""
    return tuple(
        Recurrence(
            correction_id=one.correction_id,
            occurred_at=one.occurred_at,
            repo=one.repo,
            path=one.path,
            cause=_cause(state, rule, one),
        )
        for one in _first_of_each_occasion(instances)
        if earlier_too or one.occurred_at > rule.approved_at
    )


def _first_of_each_occasion(instances: Sequence[Instance]) -> list[Instance]:
    first: dict[str, Instance] = {}
    for instance in instances:
        first.setdefault(instance.occasion, instance)
    return list(first.values())


def _cause(state: Project, rule: Rule, instance: Instance) -> AnalysisType:
    if instance.occurred_at <= rule.approved_at:
        return AnalysisType.NEW_RULE
    # Where the conversation is known to have got some rules, that tells better than the scope.
    got = state.deliveries.to(instance.conversation) if instance.conversation else None
    delivered = rule.id in got if got else reaches(rule, instance.path)
    return AnalysisType.IMPROVE_EXISTING if delivered else AnalysisType.ADJUST_SCOPE
