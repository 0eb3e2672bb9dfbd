"""The rules' verdict on a change that was sent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.checks.scope import in_scope
from rulewheel.domain.judgements import Audience
from rulewheel.domain.values import Value
from rulewheel.events.attribution import Attribution
from rulewheel.publication.public_rule import public
from rulewheel_app.checking.excerpts import repo_path_of
from rulewheel_app.checking.scan import Scan
from rulewheel_app.checking.sent_work import SentWork, scan_sent
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.checking.infer_judgements import observe_sent, open_files
from rulewheel_app.services.checking.record_verdicts import record_verdicts
from rulewheel_app.services.personal.records import record_by_level
from rulewheel_app.services.review.views import RuleView, rule_views
from rulewheel_app.services.sync.rules_in_force import active_checks
from rulewheel_app.services.workspace import Workspace


class Ruling(StrEnum):
    ALLOW = "ALLOW"
    NEEDS_CONFIRMATION = "NEEDS_CONFIRMATION"
    DENY = "DENY"


class RuleRuling(Value):
    rule_id: str
    statement: str
    verdict: Ruling
    shadow: bool
    findings: int


class FlaggedPlace(Value):
    """Without the line's text, which may hold a secret."""

    id: str
    rule_id: str
    path: str
    line: int
    column: int
    message: str
    severity: str
    shadow: bool
    cure: str | None


class UnjudgedRule(Value):
    rule_id: str
    statement: str
    reason: str
    in_part: bool


class Evaluation(Value):
    """`violations` block. `warnings` are the other findings, those in shadow among them."""

    evaluation_id: str
    overall_verdict: Ruling
    rule_verdicts: tuple[RuleRuling, ...]
    violations: tuple[FlaggedPlace, ...]
    warnings: tuple[FlaggedPlace, ...]
    unjudged: tuple[UnjudgedRule, ...]


def evaluate(
    workspace: Workspace,
    work: SentWork,
    repo: str | None,
    agent: str | None = None,
    checks: Sequence[ActiveCheck] | None = None,
    shown_to: Audience | None = None,
    conversation: str | None = None,
    resting: Mapping[str, str] | None = None,
    by: Attribution | None = None,
) -> Evaluation:
    """When it returns, the verdicts are durable. Without `checks`, it runs the project's."""
    if checks is None:
        with workspace.reading() as state:
            checks = active_checks(state)
    scan = scan_sent(checks, work, resting or {})
    whole = {repo_path_of(one.path): one.content for one in work.excerpts if one.added is None}
    audience = shown_to or (Audience.AGENT if agent else Audience.NOBODY)
    checkout = BranchFindings(workspace, repo, agent) if whole else None
    for file in open_files(workspace, repo, whole, checks) if whole else ():
        if file.path in whole:
            observe_sent(workspace, file, whole[file.path], agent, audience)
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    for finding in scan.findings:
        by_rule[finding.check.id].append(finding)
    ruling = _ruling(scan.findings)
    # Of steps, only a rule that is about the last one is left open.
    is_open = work.steps is not None and not all(check.shadow for check in scan.left_open)
    if ruling is Ruling.ALLOW and is_open:
        ruling = Ruling.NEEDS_CONFIRMATION

    def record(keeper: Workspace, part: Scan) -> str:
        branch = checkout if keeper is workspace else None
        return record_verdicts(keeper, part, repo, audience, branch, (), conversation, by=by)

    return Evaluation(
        evaluation_id=record_by_level(workspace, scan, record),
        overall_verdict=ruling,
        rule_verdicts=tuple(
            RuleRuling(
                rule_id=check.id,
                statement=check.statement,
                verdict=_ruling(by_rule[check.id]),
                shadow=check.shadow,
                findings=len(by_rule[check.id]),
            )
            for check in checks
            if scan.evaluated[check.id]
        ),
        violations=tuple(_view(finding, repo) for finding in scan.findings if finding.blocks),
        warnings=tuple(_view(finding, repo) for finding in scan.findings if not finding.blocks),
        unjudged=tuple(
            UnjudgedRule(
                rule_id=each.check.id,
                statement=each.check.statement,
                reason=each.reason,
                in_part=each.in_part,
            )
            for each in scan.unjudged
        ),
    )


def applicable_rules(workspace: Workspace, paths: Sequence[str]) -> list[RuleView]:
    """Those whose scope holds one of the paths, guidance included. No path means all."""
    paths = [repo_path_of(path) for path in paths]
    with workspace.reading() as state:
        rules = [
            rule
            for rule in state.rules.by_id().values()
            if not paths or any(in_scope(rule.content.scope, path) for path in paths)
        ]
        return list(map(public, rule_views(state, rules)))


def _ruling(findings: Iterable[Finding]) -> Ruling:
    enforced = [finding for finding in findings if not finding.check.shadow]
    if any(finding.blocks for finding in enforced):
        return Ruling.DENY
    return Ruling.NEEDS_CONFIRMATION if enforced else Ruling.ALLOW


def _view(finding: Finding, repo: str | None) -> FlaggedPlace:
    check = finding.check
    return FlaggedPlace(
        id=finding.id_in(repo),
        rule_id=check.id,
        path=finding.path,
        line=finding.line,
        column=finding.column,
        message=check.statement,
        severity=check.severity,
        shadow=check.shadow,
        cure=finding.cure or None,
    )
