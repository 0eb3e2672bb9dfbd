"""All that a person sees before a rule's check or scope changes, or it is demoted."""

import re
from collections.abc import Iterator

from pydantic import Field

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.judgements import Judged
from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import Maturity, Rule, RuleContent
from rulewheel.domain.values import Value
from rulewheel.ids import content_id
from rulewheel.learning.comparing.scope_overlap import lies_within
from rulewheel.learning.synthesis.backtest import backtest_examples
from rulewheel.learning.synthesis.exclusions import JudgedFinding, flags_of
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.publication.public_rule import public
from rulewheel_app.services.reports.rule_reports import RuleReport, rule_report
from rulewheel_app.services.review.approval_explained import limits_of, tried_out
from rulewheel_app.services.review.briefs import Other, PreviewConflict, conflicts_of_content
from rulewheel_app.services.review.replay.replay_checks import replay_alone
from rulewheel_app.services.review.replay.results import Replay
from rulewheel_app.services.review.repository_objections import repository_of
from rulewheel_app.services.rules.rule_history import Difference, differences
from rulewheel_app.services.served import served
from rulewheel_app.services.sync.rules_in_force import other_levels
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import counted
from rulewheel_streams.processors.load_lessons import Lessons

_FINDINGS_TRIED = 1000
_BY_ENDING = re.compile(r"\*\.\w+")


class ChangePreview(Value):
    """`enforcement` and `costs` are sentences, the same wherever it is shown."""

    rule_id: str
    digest: str = Field(description="Send it with the same change, to approve that.")
    differences: tuple[Difference, ...]
    content: RuleContent = Field(description="As it would be.")
    maturity_level: Maturity = Field(description="As it would be.")
    costs: tuple[str, ...]
    needs_approval: bool = Field(description="False if nothing is lost, and no more is flagged.")
    enforcement: tuple[str, ...] = ()
    backtest: Backtest | None = None
    trial: Trial | None = None
    replay: Replay | None = None
    conflicts: tuple[PreviewConflict, ...] = ()


class Tried(Value):
    """A rule's content on its evidence, and on the findings that were judged true and false."""

    backtest: Backtest | None
    true_flagged: int
    false_flagged: int
    conflicts: tuple[PreviewConflict, ...]

    @property
    def caught(self) -> int:
        return self.backtest.caught if self.backtest else 0


def digest_of(rule: Rule, after: Rule) -> str:
    """It starts with the rule's own, so it also says which rule the person saw."""
    return rule.digest + content_id(after.digest)[:8]


def preview_change(workspace: Workspace, here: Workspace, rule: Rule, after: Rule) -> ChangePreview:
    """`workspace` keeps the rule, and `here` has the repository and the past to try it on."""
    old, new = public(rule.content), public(after.content)
    record = _record(rule_report(workspace, rule.id), rule) if _restarts(rule, after) else []
    preview = ChangePreview(
        rule_id=rule.id,
        digest=digest_of(rule, after),
        differences=differences(rule, after),
        content=new,
        maturity_level=after.maturity,
        costs=tuple(_costs(rule, after, record)),
        needs_approval=bool(record),
    )
    if (old.check, old.scope) == (new.check, new.scope):
        return preview
    was, now = tried_on_evidence(workspace, rule.id, [old, new])
    repository = repository_of(here)
    trial = repository.run(new) if repository else None
    packs, personal = other_levels(here, here.folder)
    others: list[Other] = [("rule", r.id, r) for r in (*packs, *personal) if r.id != rule.id]
    known = {one.id for one in now.conflicts}
    further = [one for one in conflicts_of_content(new, others) if one.id not in known]
    said = new.check.explanation(), *limits_of(new)
    lines = *said, *_results(was, now, new), *tried_out(new, trial), new.check.enforcement
    is_harmless = rule.shadow and _only_narrows(old, new) and now.caught >= was.caught
    return preview.model_copy(
        update={
            "needs_approval": bool(record) or not is_harmless,
            "enforcement": tuple(filter(None, lines)),
            "backtest": now.backtest,
            "trial": trial,
            "replay": replay_alone(here, new),
            "conflicts": (*now.conflicts, *further),
        }
    )


@served(TokenRole.MAINTAINER)
def tried_on_evidence(
    workspace: Workspace, rule_id: str, contents: list[RuleContent]
) -> list[Tried]:
    with workspace.reading() as state:
        rule = state.rules.named(rule_id)
        learned = [one for one in state.proposals.behind(rule.id) if one.cluster_id]
        behind = state.edits.behind([one.id for one in learned])
        members = [member for one in learned for member in behind[one.id]]
        lesson = Lessons().load(state, learned[0].cluster_id or "", members) if members else None
        judged = [
            JudgedFinding(one.path, one.snippet, status is Judged.TRUE)
            for status in (Judged.TRUE, Judged.FALSE)
            for one in state.findings.newest(rule.id, status, _FINDINGS_TRIED)
        ]
        others: list[Other] = [
            ("rule", one.id, one.content) for one in state.rules.by_id().values() if one != rule
        ]
        return [
            Tried(
                backtest=lesson.backtest(content) if lesson else backtest_examples(content),
                true_flagged=sum(flagged),
                false_flagged=len(flagged) - sum(flagged),
                conflicts=tuple(conflicts_of_content(content, others)),
            )
            for content in contents
            for flagged in [_still_flagged(content, judged)]
        ]


def _still_flagged(content: RuleContent, judged: list[JudgedFinding]) -> list[bool]:
    """The judgement of each that it flags. One whose code was not stored cannot be tried."""
    flags = flags_of(content, judged) if content.check.reads_files else ()
    return [f.correct for f in flags if f.source and not f.example and f.raised_by(content)]


def _results(was: Tried, now: Tried, new: RuleContent) -> Iterator[str]:
    if now.backtest:
        yield f"Back-test: {now.backtest.summary()}."
    elif new.check.reads_files:
        yield "It has no corrections and no examples to be back-tested on."
    if was.backtest and not new.check.runs:
        yield f"Back-test: with no check, it catches 0 of {was.backtest.originals} originals."
    if was.backtest and was.caught != now.caught:
        yield f"Until now it caught {was.caught} of {was.backtest.originals}."
    if was.true_flagged or was.false_flagged:
        yield (
            f"Of its judged findings it keeps {now.true_flagged} true and {now.false_flagged} "
            f"false, where it flagged {was.true_flagged} true and {was.false_flagged} false."
        )


def _costs(rule: Rule, after: Rule, record: list[str]) -> Iterator[str]:
    if rule.content.check.runs and not after.content.check.runs:
        yield "The check is dropped. Agents are still told the rule, and nothing checks it."
    if after.maturity is rule.maturity:
        yield f"The rule stays {after.force}."
    else:
        yield f"The rule is {rule.maturity}, and becomes {after.force}."
    if record:
        lost = f"its record since {rule.trial_since:%Y-%m-%d} no longer counts"
        yield f"Its trial starts again, so {lost}: {' and '.join(record)}."
    elif _restarts(rule, after):
        yield "Its trial starts again, from today. It has no record yet to lose."
    else:
        yield "It keeps its record."


def _restarts(rule: Rule, after: Rule) -> bool:
    return after.trial_since != rule.trial_since


def _record(report: RuleReport, rule: Rule) -> list[str]:
    """What counts towards its maturity. Empty if that is only time."""
    if rule.content.check.runs:
        counts = {"true finding": report.true_findings, "false finding": report.false_findings}
    else:
        counts = {"conversation": report.needs.tried if report.needs else report.deliveries}
    return [counted(count, noun) for noun, count in counts.items() if count]


def _only_narrows(old: RuleContent, new: RuleContent) -> bool:
    kept, added = new.scope[: len(old.scope)], new.scope[len(old.scope) :]
    excludes = kept == old.scope and all(glob.startswith("!") for glob in added)
    # A learned scope lists its language's endings, and the check reads no other files anyway.
    is_whole = old.check.syntax_rules and all(map(_BY_ENDING.fullmatch, old.scope))
    is_within = bool(is_whole and new.scope) or lies_within(new.scope, old.scope)
    return new.check == old.check and (excludes or is_within)
