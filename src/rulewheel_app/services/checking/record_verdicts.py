"""The checks that a project runs, and the verdicts that a run leaves."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from rulewheel.checks.findings import ActiveCheck, Finding
from rulewheel.domain.judgements import Audience
from rulewheel.domain.proposals import AnalysisType, Status
from rulewheel.domain.rules import RuleContent
from rulewheel.events.admission import admit
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import (
    FindingsObserved,
    Flagged,
    Observation,
    Report,
    Verdict,
    VerdictsRecorded,
)
from rulewheel.ids import content_id
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel.publication.public_rule import public
from rulewheel_app.checking.scan import Scan
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.project import Project

T = TypeVar("T")
_FINDINGS_PER_VERDICT = 25
_FIXES_PER_EVENT = 500
# A run over old code may flag thousands of places. These are enough to judge the rule by.
_SNIPPETS_PER_RULE = 40


def active_checks(state: Project, pending: bool) -> list[ActiveCheck]:
    checks = [
        _active(rule.content, rule.id, rule.proposal_id, rule.shadow, rule.blocks)
        for rule in state.rules.by_id().values()
    ]
    return checks + pending_checks(state) if pending else checks


def pending_checks(state: Project) -> list[ActiveCheck]:
    return [
        _active(proposal.draft.content, None, proposal.id, True, False)
        for proposal in state.proposals.having(Status.PENDING)
        if proposal.draft.analysis_type is not AnalysisType.RETIRE_RULE
    ]


def _active(
    content: RuleContent, rule_id: str | None, proposal_id: str, shadow: bool, blocks: bool
) -> ActiveCheck:
    content = public(content)
    severity = content.severity.value
    return ActiveCheck(
        rule_id,
        proposal_id,
        content.statement,
        severity,
        content.scope,
        content.check,
        shadow,
        blocks,
    )


def record_verdicts(
    workspace: Workspace,
    scan: Scan,
    repo: str | None,
    audience: Audience = Audience.NOBODY,
    checkout: BranchFindings | None = None,
    uncommitted: Container[str] = (),
    conversation: str | None = None,
    mark: str = "",
) -> str:
    """Returns the evaluation's id. It comes from the content, so checking twice counts once."""
    evaluation_id = content_id("evaluation", repo, scan.content_id)
    batches: list[list[Verdict]] = []
    room = 0
    for rule_id, findings in _by_rule(scan, uncommitted):
        flagged = (
            _flagged(one, repo, audience, one.fingerprint in uncommitted) for one in findings
        )
        verdict = Verdict(
            evaluation_id=evaluation_id,
            rule_id=rule_id,
            repo=repo,
            findings=tuple(flagged),
            shown_to=audience,
            conversation=conversation,
        )
        size = len(verdict.model_dump_json().encode())
        if size > room:
            batches.append([])
            room = MAX_EVENT_BYTES // 2
        batches[-1].append(verdict)
        room -= size
    payloads: list[Report] = [VerdictsRecorded(verdicts=tuple(batch)) for batch in batches]
    fixed = [
        Observation(rule_id=f.check.id, finding_id=f.id_in(repo), basis="obeyed")
        for f in scan.fixed
    ]
    payloads += [
        FindingsObserved(observations=part) for part in _parts(fixed, _FIXES_PER_EVENT) if part
    ]
    report(workspace, payloads)
    if checkout:
        found = (f.id for batch in batches for v in batch for f in v.findings if f.snippet)
        checkout.note(found, audience, mark)
    return evaluation_id


def report(workspace: Workspace, payloads: Iterable[Report]) -> None:
    """Each is named by its content."""
    now = workspace.deployment.clock()
    events = [Event(content_id(p.model_dump()), workspace.project, now, p) for p in payloads]
    if events:
        workspace.deployment.append([admit(event) for event in events])


def _by_rule(scan: Scan, uncommitted: Container[str]) -> Iterator[tuple[str, tuple[Finding, ...]]]:
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    counts: Counter[object] = Counter()
    for finding in (*scan.findings, *scan.fixed, *scan.suppressed):
        # Each sort has its own share, or old code would leave none for those that get judged.
        sort = finding.check.id, finding.suppressed, finding.fingerprint in uncommitted
        counts[sort] += 1
        spare = counts[sort] > _SNIPPETS_PER_RULE
        by_rule[finding.check.id].append(replace(finding, snippet=None) if spare else finding)
    for check in scan.checks:
        if check.rule_id and scan.evaluated[check.id]:
            for part in _parts(by_rule[check.id], _FINDINGS_PER_VERDICT):
                yield check.rule_id, part


def _parts(items: Sequence[T], size: int) -> list[tuple[T, ...]]:
    """At least one."""
    return [tuple(items[start : start + size]) for start in range(0, max(len(items), 1), size)]


def _flagged(finding: Finding, repo: str | None, audience: Audience, uncommitted: bool) -> Flagged:
    text, line = finding.snippet or (None, 1)
    path = finding.repo_path if finding.repo_path.isprintable() else ascii(finding.repo_path)
    return Flagged(
        id=finding.id_in(repo),
        path=path[-1024:],
        line=finding.line,
        shadow=finding.check.shadow,
        suppressed=finding.suppressed,
        suppressed_by_agent=finding.suppressed and audience is Audience.AGENT,
        uncommitted=uncommitted,
        snippet=text,
        snippet_line=line,
    )
