"""The daily `auto_promote_rules` job: move rules by their record, and narrow the noisy ones."""

from rulewheel.decisions.graduation import decide_maturity
from rulewheel.domain.judgements import Judged
from rulewheel.errors import OutageError, cause_of
from rulewheel.events.decisions import Decision, JobRan
from rulewheel.measures.standing import Standing
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.standings import standings_of
from rulewheel_streams.processors.approvals import resume_waiting

JOB = "auto_promote_rules"
_FINDINGS_STUDIED = 1000


def graduate_if_due(context: Context, project: str) -> None:
    with context.store.reading(project) as state:
        last = state.jobs.last_run(JOB)
        due = context.is_due(last.at) if last else state.rules.any()
    if due:
        graduate(context, project)


def graduate(context: Context, project: str, rule_id: str | None = None) -> None:
    """For one rule, or for all. Running it again changes nothing, so runs need not take turns."""
    now = context.clock()
    with context.store.reading(project) as state:
        rules = None if rule_id is None else list(filter(None, [state.rules.in_force(rule_id)]))
        through = state.steps.last()
        due = [
            (standing.rule, state.proposals.of_rule(standing.rule.id), decisions)
            for standing in standings_of(state, now, rules)
            if (decisions := _decide(context, state, standing))
        ]
    with context.store.writing(project) as writer:
        for rule, proposals, decisions in due:
            # Otherwise a person or another run got there meanwhile.
            if (writer.rules.get(rule.id), writer.proposals.of_rule(rule.id)) == (rule, proposals):
                writer.decide(decisions, now)
                resume_waiting(writer, decisions)
        if rule_id is None:
            writer.decide([JobRan(job=JOB, at=now, through=through)], now)


def _decide(context: Context, state: Project, standing: Standing) -> list[Decision]:
    decisions: list[Decision] = [*decide_maturity(standing, context.bar)]
    if not standing.judgements:
        return decisions
    try:
        return decisions + _narrowing(context, state, standing)
    except (OutageError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - or no rule would ever graduate again
        context.notify(f"Rule {standing.rule.id} could not be narrowed: {cause_of(error)}")
        return decisions


def _narrowing(context: Context, state: Project, standing: Standing) -> list[Decision]:
    # Imported late: every command that writes asks whether this job is due.
    from rulewheel.decisions.narrow_rule import decide_narrowing, is_noisy
    from rulewheel.learning.synthesis.exclusions import JudgedFinding

    rule, needed = standing.rule, context.thresholds.min_corrections
    judged = [
        JudgedFinding(one.path, one.snippet, status is Judged.TRUE)
        for status in (Judged.TRUE, Judged.FALSE)
        if is_noisy(standing, context.bar, needed)
        for one in state.findings.newest(rule.id, status, _FINDINGS_STUDIED)
        if one.judged_at and one.judged_at <= standing.at
    ]
    proposals = state.proposals.of_rule(rule.id)
    return decide_narrowing(standing, judged, proposals, context.bar, needed)
