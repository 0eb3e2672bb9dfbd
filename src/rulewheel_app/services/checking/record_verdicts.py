"""The verdicts that a run of the checks leaves."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from rulewheel.batches import batches
from rulewheel.checks.findings import Finding
from rulewheel.domain.judgements import Audience
from rulewheel.events.admission import admit
from rulewheel.events.attribution import Attribution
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
from rulewheel_app.checking.scan import Scan
from rulewheel_app.repo.checkout import shown_path
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.workspace import Workspace

_FINDINGS_PER_VERDICT = 25
_FIXES_PER_EVENT = 500
# A run over old code may flag thousands of places. These are enough to judge the rule by.
_SNIPPETS_PER_RULE = 40


def record_verdicts(
    workspace: Workspace,
    scan: Scan,
    repo: str | None,
    audience: Audience = Audience.NOBODY,
    checkout: BranchFindings | None = None,
    uncommitted: Container[str] = (),
    conversation: str | None = None,
    mark: str = "",
    by: Attribution | None = None,
) -> str:
    """Returns the evaluation's id. It comes from the content, so checking twice counts once."""
    evaluation_id = content_id("evaluation", repo, scan.content_id)
    by = by or Attribution()
    named, fixes = (
        by._replace(team=by.team or workspace.team).given(),
        {f.id_in(repo) for f in scan.fixed},
    )
    verdicts = [
        Verdict(
            evaluation_id=evaluation_id,
            rule_id=rule_id,
            repo=repo,
            findings=tuple(
                _flagged(f, repo, audience, f.fingerprint in uncommitted, f.id_in(repo) in fixes)
                for f in own
            ),
            shown_to=audience,
            conversation=conversation,
            **named,
        )
        for rule_id, own in _by_rule(scan, uncommitted)
    ]
    parts = batches(verdicts, MAX_EVENT_BYTES // 2, lambda one: len(one.model_dump_json().encode()))
    payloads: list[Report] = [VerdictsRecorded(verdicts=tuple(part)) for part in parts]
    fixed = [
        Observation(rule_id=f.check.id, finding_id=f.id_in(repo), basis="obeyed")
        for f in scan.fixed
    ]
    payloads += [FindingsObserved(observations=tuple(p)) for p in batches(fixed, _FIXES_PER_EVENT)]
    report(workspace, payloads)
    if checkout:
        found = (f.id for v in verdicts for f in v.findings if f.snippet)
        checkout.note(found, audience, mark)
    return evaluation_id


def report(workspace: Workspace, payloads: Iterable[Report]) -> None:
    """Each is named by its content."""
    now = workspace.deployment.clock()
    events = [Event(content_id(p.model_dump()), workspace.project, now, p) for p in payloads]
    if events:
        workspace.deployment.append([admit(event) for event in events])


def _by_rule(scan: Scan, uncommitted: Container[str]) -> Iterator[tuple[str, list[Finding]]]:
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
            for part in list(batches(by_rule[check.id], _FINDINGS_PER_VERDICT)) or [[]]:
                yield check.rule_id, part


def _flagged(
    finding: Finding, repo: str | None, audience: Audience, uncommitted: bool, fixed: bool
) -> Flagged:
    text, line = finding.snippet or (None, 1)
    return Flagged(
        id=finding.id_in(repo),
        path=shown_path(finding.repo_path),
        line=finding.line,
        shadow=finding.check.shadow,
        blocking=None if finding.check.shadow else finding.blocks and not fixed,
        suppressed=finding.suppressed,
        suppressed_by_agent=finding.suppressed and audience is Audience.AGENT,
        uncommitted=uncommitted,
        snippet=text,
        snippet_line=line,
    )
