"""Reading findings, and a person's judgement of one. Ids may be unique prefixes."""

from datetime import datetime

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.judgements import Basis, Judged
from rulewheel.domain.rules import Rule
from rulewheel.domain.values import Value, valid
from rulewheel.errors import WrongCallError
from rulewheel.events.inputs import JudgeFinding
from rulewheel_app.services.served import Count, served
from rulewheel_app.services.workspace import Workspace
from rulewheel_projections.sql.state.findings import StoredFinding
from rulewheel_projections.sql.state.project import Project


class FindingView(Value):
    """As it was first seen. `correct` is null until it is judged."""

    id: str
    rule_id: str
    first_seen: datetime
    repo: str | None
    path: str
    line: int
    snippet: str | None
    snippet_line: int | None
    correct: bool | None
    basis: Basis | None
    judged_at: datetime | None
    judged_by: str | None
    reason: str | None
    challenge: str | None
    obeyed: bool

    @property
    def judgement(self) -> str:
        how = f"by {self.judged_by}" if self.judged_by else self.basis
        if self.correct is None:
            return "open (obeyed)" if self.obeyed else "open"
        return f"{str(self.correct).lower()} ({how})"

    @property
    def place(self) -> str:
        """A command, a commit or the end of a turn is named in brackets, and has no line."""
        is_file = not (self.path.startswith("(") and self.path.endswith(")"))
        return f"{self.path}:{self.line}" if is_file else self.path

    @property
    def flagged_line(self) -> str:
        lines = (self.snippet or "").split("\n")
        return lines[min(self.snippet_line or 1, len(lines)) - 1].strip()


def finding_view(finding: StoredFinding) -> FindingView:
    text, line = finding.snippet or (None, None)
    return FindingView(**vars(finding) | {"snippet": text, "snippet_line": line})


def finding_named(state: Project, finding_id: str, rule_id: str | None = None) -> StoredFinding:
    """Another producer may give one id to the findings of several rules."""
    found = state.findings.named(state.findings.full_id(finding_id))
    found = [one for one in found if one.rule_id.startswith(rule_id or "")] or found
    if len(found) > 1:
        rules = ", ".join(one.rule_id for one in found)
        raise WrongCallError(f"several rules have a finding {finding_id}, so name one: {rules}")
    return found[0]


@served(TokenRole.MAINTAINER)
def rule_behind(workspace: Workspace, finding_id: str, rule_id: str | None) -> Rule | None:
    with workspace.reading() as state:
        return state.rules.get(finding_named(state, finding_id, rule_id).rule_id)


@served(TokenRole.READER)
def list_findings(
    workspace: Workspace,
    rule_id: str | None = None,
    status: Judged | None = None,
    limit: Count | None = None,
    offset: Count = 0,
) -> tuple[list[FindingView], int]:
    """The newest first, and how many there are."""
    with workspace.reading() as state:
        # A pack's rule is in no journal, and only its findings name it.
        if rule_id and not (rule_id.isprintable() and state.findings.total(rule_id, None)):
            rule_id = state.rules.full_id(rule_id)
        found = state.findings.newest(rule_id or None, status, limit, offset)
        return [finding_view(one) for one in found], state.findings.total(rule_id, status)


@served(TokenRole.MAINTAINER, changes_rules=True)
def judge(
    workspace: Workspace,
    finding_id: str,
    correct: bool,
    reason: str | None = None,
    rule_id: str | None = None,
) -> FindingView:
    """The rule is looked at again at once, so that one that wrongly blocks can stop today."""
    from rulewheel_streams.jobs.graduation import graduate

    with workspace.reading() as state:
        finding = finding_named(state, finding_id, rule_id)
    names = {"rule_id": finding.rule_id, "finding_id": finding.id}
    workspace.carry_out(
        valid(JudgeFinding, actor=workspace.actor, **names, correct=correct, reason=reason)
    )
    graduate(workspace.deployment.context, workspace.project, finding.rule_id)
    with workspace.reading() as state:
        return finding_view(finding_named(state, finding.id, finding.rule_id))
