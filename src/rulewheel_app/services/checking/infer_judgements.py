"""Judgements without chores: what later code says of the findings that are still open."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from typing import Literal

from rulewheel.batches import batches
from rulewheel.checks.changed_as_asked import changed_as_asked
from rulewheel.checks.checker import find_findings
from rulewheel.checks.findings import ActiveCheck
from rulewheel.domain.judgements import Audience
from rulewheel.domain.values import valid
from rulewheel.events.envelope import Event
from rulewheel.events.verdicts import FindingsObserved, Observation
from rulewheel.ids import content_id
from rulewheel_app.repo.checkout import shown_path
from rulewheel_app.services.checking.branch_findings import BranchFindings
from rulewheel_app.services.rules.findings import FindingView, finding_named, finding_view
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.findings import StoredFinding

Outcome = Literal["obeyed", "fixed", "kept", "undone", "accepted"]
Seen = tuple[StoredFinding, Outcome]
_OBSERVATIONS_PER_EVENT = 500


@dataclass(frozen=True)
class Past:
    """What some code is known to have held. `texts` gives a file's earlier ones."""

    checkout: BranchFindings | None = None
    texts: Callable[[str], Iterable[str]] = lambda _: ()


@dataclass(frozen=True)
class OpenFile:
    """A file's findings that no person has judged outright."""

    repo: str | None
    path: str
    findings: Sequence[StoredFinding]
    checks: Mapping[str, ActiveCheck]
    _present: dict[str, dict[str, bool]] = field(default_factory=dict)

    def present(self, text: str) -> dict[str, bool]:
        """The ids of this text's findings, and whether each is suppressed."""
        if text not in self._present:
            checks = [self.checks[id_] for id_ in {finding.rule_id for finding in self.findings}]
            found = find_findings(checks, self.path, text)
            self._present[text] = {each.id_in(self.repo): each.suppressed for each in found}
        return self._present[text]

    def fixed_in(self, text: str, past: Past) -> list[StoredFinding]:
        """Those not yet true whose code is now as their rule asks, whoever changed it."""
        present = self.present(text)

        @cache
        def in_earlier_texts() -> set[str]:
            return {id_ for earlier in set(past.texts(self.path)) for id_ in self.present(earlier)}

        def was_here(finding_id: str) -> bool:
            seen = past.checkout and past.checkout.has_had(finding_id)
            return seen or finding_id in in_earlier_texts()

        return [
            one
            for one in self.findings
            if one.id not in present
            and not one.correct
            and one.snippet
            and changed_as_asked(
                self.checks[one.rule_id].check,
                one.snippet,
                self.path,
                text,
                partial(was_here, one.id),
            )
        ]

    def back_in(self, text: str) -> list[StoredFinding]:
        """Those that this text has, though they were once changed as their rule asks."""
        changed = [one for one in self.findings if was_changed(one)]
        present = self.present(text) if changed else {}
        return [one for one in changed if one.id in present]

    def accepted_in(self, text: str, shown: Iterable[StoredFinding]) -> list[Seen]:
        waiting = [one for one in shown if one.correct is None]
        present = self.present(text) if waiting else {}
        return [(one, "accepted") for one in waiting if present.get(one.id) is False]


def was_changed(finding: StoredFinding) -> bool:
    return finding.obeyed if finding.correct is None else finding.correct


def approved(finding: StoredFinding) -> Seen:
    """A person made the change, or kept what an agent made."""
    return finding, "kept" if finding.obeyed else "fixed"


def observation(rule_id: str, finding_id: str, outcome: Outcome) -> Observation:
    by_person = outcome != "obeyed"
    return Observation(rule_id=rule_id, finding_id=finding_id, basis=outcome, by_person=by_person)


def open_files(
    workspace: Workspace, repo: str | None, paths: Collection[str], run: Iterable[ActiveCheck]
) -> list[OpenFile]:
    """These, and those in which a person was shown a finding that was not yet committed.

    The checks are those that were `run`, since a clone may know its rules from the bundle alone.
    """
    real = {shown_path(path): path for path in paths}
    with workspace.reading() as state:
        findings = state.findings.unsettled(repo, real)
    checks = {check.id: check for check in run}
    by_path = defaultdict(list)
    for finding in findings:
        if finding.rule_id in checks and checks[finding.rule_id].applies_to(finding.path):
            by_path[real.get(finding.path, finding.path)].append(finding)
    return [OpenFile(repo, path, its, checks) for path, its in by_path.items()]


def observe(workspace: Workspace, seen: Sequence[Seen], time: datetime | None = None) -> None:
    events = []
    for batch in batches(seen, _OBSERVATIONS_PER_EVENT):
        each = [observation(f.rule_id, f.id, basis) for f, basis in batch]
        # With the judgement that it follows, since a finding may be fixed more than once.
        id_ = content_id([(f.rule_id, f.id, basis, str(f.judged_at)) for f, basis in batch])
        data = FindingsObserved(observations=tuple(each))
        events.append(Event(id_, workspace.project, time or workspace.deployment.clock(), data))
    if events:
        workspace.deployment.append(events)


def observe_sent(
    workspace: Workspace, file: OpenFile, text: str, agent: str | None, audience: Audience
) -> None:
    """Of a whole file that was sent to be evaluated. Only a person's own fix is true at once."""
    own, any_agents = (
        BranchFindings(workspace, file.repo, agent),
        BranchFindings(workspace, file.repo, None),
    )
    fixed, seen = file.fixed_in(text, Past(own)), list[Seen]()
    for one in fixed:
        if audience is Audience.PERSON and not one.obeyed and own.kept_from_agents(one.id):
            seen.append(approved(one))
        elif not one.obeyed:
            seen.append((one, "obeyed"))
    if audience is not Audience.AGENT:
        seen += [(one, "undone") for one in file.back_in(text) if any_agents.saw_it_go(one.id)]
    any_agents.note_gone(one.id for one in fixed)
    observe(workspace, seen)


def observe_merge(
    workspace: Workspace,
    files: Iterable[OpenFile],
    texts: Mapping[str, tuple[str | None, str]],
    past: Past,
    time: datetime,
) -> None:
    """`texts` holds each changed file's on the base branch, and as it was merged."""
    seen: list[Seen] = []
    for file in files:
        if file.path in texts:
            base, merged = texts[file.path]
            old = file.present(base or "")
            earlier = [one for one in file.findings if one.first_seen <= time]
            back = [one for one in file.back_in(merged) if one in earlier]
            versions = [set(file.present(text)) for text in past.texts(file.path)] if back else []
            # One that the base had all along may have been mended on another branch.
            back = [f for f in back if f.id not in old or not all(f.id in v for v in versions)]
            shown = [f for f in earlier if f.shown and f.id not in old and f not in back]
            seen += [approved(one) for one in file.fixed_in(merged, past) if one in earlier]
            seen += [(one, "undone") for one in back]
            seen += file.accepted_in(merged, shown)
    observe(workspace, seen, time)


def challenge(workspace: Workspace, finding_id: str, reason: str) -> FindingView:
    """An agent's doubt judges nothing. It puts the finding before a person."""
    with workspace.reading() as state:
        finding = finding_named(state, finding_id)
    names = {"rule_id": finding.rule_id, "finding_id": finding.id}
    data = FindingsObserved(
        observations=(valid(Observation, **names, basis="challenged", reason=reason),)
    )
    (said,) = workspace.append(data, content_id(data.model_dump())).data.observations
    return finding_view(finding).model_copy(update={"challenge": said.reason})
