"""The tools that leave something on the record. Their docstrings are what the model reads."""

from dataclasses import dataclass, replace
from typing import Annotated

from mcp.server.mcpserver import Context
from pydantic import Field

from rulewheel.checks.conduct.schema import Episode
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.checks.scope import compile_scope
from rulewheel.domain.rules import (
    AnyCheck,
    Example,
    Modality,
    Rationale,
    RuleContent,
    Severity,
    Statement,
)
from rulewheel.domain.values import FilePath, Value
from rulewheel.errors import WrongCallError
from rulewheel.events.attribution import Attribution
from rulewheel.events.envelope import Topic
from rulewheel_app.agents import agent_called
from rulewheel_app.checking.excerpts import Excerpt, changes_of, excerpts_of
from rulewheel_app.checking.sent_work import SentWork
from rulewheel_app.mcp.answers import Challenged, ProposalReceipt
from rulewheel_app.mcp.calls import Calls
from rulewheel_app.services.capture.feedback import CorrectionView, Submission
from rulewheel_app.services.checking import evaluate, infer_judgements
from rulewheel_app.services.checking.resting_rules import paused_rules
from rulewheel_app.services.personal.records import keeper_of_finding
from rulewheel_app.services.review.decide_proposal import Review
from rulewheel_app.services.rules.rulebook import Rulebook

Diff = Annotated[str, Field(description="Unified, with file headers. Only added lines count.")]
Said = Annotated[str, Field(description="What the user said, in their own words.")]
Globs = Annotated[tuple[FilePath, ...], Field(description="As in .gitignore. None is everywhere.")]


class ReportedFile(Value):
    path: FilePath
    content: str


@dataclass(frozen=True)
class ReportTools:
    calls: Calls

    def evaluate_compliance(
        self,
        context: Context,
        diff: Diff | None = None,
        files: tuple[ReportedFile, ...] = (),
        command: Annotated[str | None, Field(description="One that you are about to run.")] = None,
        steps: Episode | None = None,
    ) -> evaluate.Evaluation:
        """Run the rules on a diff, whole files, a shell command, or your steps so far.

        Ask before you commit, push or finish: give `steps`, with that as the last one.
        Mend violations, and weigh warnings. On NEEDS_CONFIRMATION, ask the user.
        """
        with self.calls.answering(context, writing=True) as call:
            if sum(map(bool, (diff, files, command, steps))) != 1:
                raise WrongCallError("give one of diff, files, command and steps")
            sent = [*excerpts_of(diff or "", None), *(Excerpt(f.path, f.content) for f in files)]
            excerpts = [replace(excerpt, path=call.path_of(excerpt.path)) for excerpt in sent]
            changes = [one._replace(path=call.path_of(one.path)) for one in changes_of(diff or "")]
            work = SentWork(excerpts, changes if diff else None)
            work = SentWork.of_steps(command, steps) if command or steps else work
            checks = [rule.active for rule in Rulebook(call.workspace, call.top).rules.values()]
            checkout = call.top if self.calls.transport.is_local else None
            return evaluate.evaluate(
                call.workspace,
                work.within(checkout) if checkout else replace(work, top=str(call.top or "")),
                call.repo,
                agent=call.agent,
                by=Attribution(agent_called(call.agent)),
                checks=checks,
                conversation=call.conversation,
                resting=paused_rules(call.workspace, checkout, checks),
            )

    def challenge_verdict(self, context: Context, finding_id: str, reason: Statement) -> Challenged:
        """Say why a finding is wrong. A person then judges it; until then the rule still holds."""
        with self.calls.answering(context, writing=True) as call:
            workspace = call.workspace
            workspace.deployment.settle(workspace.project, topics=[Topic.VERDICTS])  # it may be new
            with keeper_of_finding(workspace, finding_id) as keeper:
                finding = infer_judgements.challenge(keeper, finding_id, reason)
            said = finding.challenge or ""
            return Challenged(finding_id=finding.id, rule_id=finding.rule_id, reason=said)

    def report_correction(
        self,
        context: Context,
        text: Said | None = None,
        path: FilePath | None = None,
        before: str | None = None,
        after: str | None = None,
        reacted_to: Annotated[str | None, Field(description="What you had done.")] = None,
    ) -> CorrectionView:
        """Record a correction by the user: give `text`, or a file's `path`, `before` and `after`.

        `text` becomes a proposal for a rule at once, so send only what is meant to last. A change
        to a file becomes one when it recurs.
        """
        with self.calls.answering(context, writing=True) as call:
            code = [part is not None for part in (path, before, after)]
            if not (all(code) if text is None else not any(code)):
                raise WrongCallError("give either text, or all of path, before and after")
            fields = {
                "text": text,
                "path": path and call.path_of(path),
                "before": before,
                "after": after,
                "reacted_to": reacted_to,
                "repo": call.repo,
                "author": call.workspace.actor,
                "agent": agent_called(call.agent),
            }
            given = {name: value for name, value in fields.items() if value is not None}
            submission = Submission(call.workspace, given, [call.conversation], "rulewheel/mcp")
            submission.send()
            return submission.view()

    def create_proposal(
        self,
        context: Context,
        statement: Statement,
        rationale: Rationale = "",
        modality: Modality = Modality.SHOULD,
        severity: Severity = Severity.MEDIUM,
        scope: Globs = (),
        examples: tuple[Example, ...] = (),
        check: AnyCheck | None = None,
    ) -> ProposalReceipt:
        """Propose a rule. It does nothing until a person approves it, which you cannot do."""
        with self.calls.answering(context, writing=True) as call:
            content = RuleContent(
                statement=statement,
                rationale=rationale,
                modality=modality,
                severity=severity,
                scope=scope,
                examples=examples,
                check=check or Guidance(),
            )
            compile_scope(content.scope)
            content.check.validate()
            # Never noted as shown: the person must see it for themselves before approving.
            author = replace(call.workspace, actor=f"{call.agent} for {call.workspace.actor}"[:256])
            preview = Review(author).propose(content)
            return ProposalReceipt(**dict(preview) | {"proposal_id": preview.id})
