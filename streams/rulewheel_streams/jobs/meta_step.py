"""One step of the meta-loop: run the rules outside the lock, and record what came of them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, partial

from pydantic_core import from_json

from rulewheel.errors import OutageError
from rulewheel.events.decisions import ProposalDrafted
from rulewheel.events.meta import MetaDecision, MetaRuleEvaluated, MetaRuleSkipped
from rulewheel.meta.chosen_rules import Chosen, choose
from rulewheel.meta.context import MetaLoopContext, RuleStanding, Seen
from rulewheel.meta.messages import Evaluate, Plugin
from rulewheel.meta.plugins import run_plugin
from rulewheel.meta.run_rule import described, evaluate
from rulewheel.meta.step_decisions import MetaOutcome, decide_step, failure, result_of
from rulewheel.publication.public_rule import public
from rulewheel_projections.sql.state.meta import MetaStep
from rulewheel_projections.sql.state.project import Project
from rulewheel_streams.context import Context
from rulewheel_streams.jobs.standings import standings_of
from rulewheel_streams.processors.approvals import resume_waiting

_RULES_AT_ONCE = 4


@dataclass(frozen=True)
class StoredSource:
    """What the rules see. Each question has its own transaction, so a slow rule holds none open."""

    context: Context
    project: str
    now: datetime

    def activity(self, kind: type[Seen], after: datetime, until: datetime) -> Sequence[Seen]:
        with self.context.store.reading(self.project) as state:
            rows = state.activity.between(kind.TYPE, after, until)
        return [kind.model_validate(from_json(body) | {"occurred_at": time}) for time, body in rows]

    def standings(self) -> Sequence[RuleStanding]:
        return self._standings

    @cached_property
    def _standings(self) -> list[RuleStanding]:
        with self.context.store.reading(self.project) as state:
            standings = standings_of(state, self.now)
        return [
            RuleStanding(
                rule_id=one.rule.id,
                statement=public(one.rule.content).statement,
                maturity=one.rule.maturity,
                revised_at=one.rule.revised_at,
                true_findings=one.true_findings,
                false_findings=one.false_findings,
                noise_limit=self.context.bar.demote_rate,
                evaluations=one.evaluations,
                deliveries=one.deliveries,
                last_active=one.last_active,
                recurrences=tuple(again.occurred_at for again in one.recurrences),
            )
            for one in standings
        ]


def run_step(context: Context, project: str) -> MetaStep:
    """It is always recorded."""
    step = _step(context, project, only_news=False)
    assert step is not None
    return step


def run_scheduled_step(context: Context, project: str) -> None:
    step = _step(context, project, only_news=True)
    for one in step.decisions if step else ():
        if isinstance(one, MetaRuleEvaluated) and one.severity == "fail":
            cause = one.error or "`rulewheel meta steps` has the details"
            context.notify(f"The meta rule {one.name} fails in {project}: {cause}")


def _step(context: Context, project: str, only_news: bool) -> MetaStep | None:
    now = context.clock()
    run = partial(_result, StoredSource(context, project, now))
    # In threads also because the caller's own may be running an event loop.
    with ThreadPoolExecutor(_RULES_AT_ONCE) as pool:
        results = list(pool.map(run, choose(context.meta_loop)))
    with context.store.writing(project) as writer:
        decisions = decide_step(results, lambda id_: writer.proposals.get(id_) is not None)
        events = [one for one in decisions if not isinstance(one, ProposalDrafted)]
        writer.meta_steps.count_verdicts(map(_labels, results))
        if only_news and not _is_news(writer, events, now):
            return None
        writer.decide(decisions, now)
        step = MetaStep(writer.steps.last(), now, events)
        resume_waiting(writer, decisions)
    return step


def _result(source: StoredSource, chosen: Chosen) -> MetaOutcome:
    context, project, now = source.context, source.project, source.now
    try:
        if isinstance(chosen.rule, Plugin):
            order = Evaluate(project=project, now=now, seconds=context.meta_loop.timeout_seconds)
            verdict = run_plugin(chosen.rule, order, source)
        else:
            verdict = evaluate(chosen.rule, MetaLoopContext(project, now, source))
        with context.store.reading(project) as state:
            return result_of(chosen.setting, verdict, state.rules.get, now)
    except OutageError:
        raise
    except Exception as error:  # noqa: BLE001 - it is recorded as that rule's failure
        return failure(chosen.setting, described(error))


def _labels(result: MetaOutcome) -> tuple[str, str]:
    event = result.event
    return event.name, "skip" if isinstance(event, MetaRuleSkipped) else event.severity


def _is_news(state: Project, events: Sequence[MetaDecision], now: datetime) -> bool:
    """Details alone may hold the time, so without new activity they are news only daily."""
    if not (newest := state.meta_steps.newest(1)):
        return bool(events)
    last = newest[0]
    before = [one for one in last.decisions if one.kind != "meta.rule.proposal_emitted"]
    if _conclusions(before) != _conclusions(events):
        return True
    is_old = abs(now - last.ran_at) >= timedelta(days=1)
    return before != list(events) and (is_old or state.activity.any_after(last.ran_at))


def _conclusions(events: Sequence[MetaDecision]) -> list[object]:
    return [
        (one.model_dump(exclude={"details", "error"}), bool(getattr(one, "error", None)))
        for one in events
    ]
