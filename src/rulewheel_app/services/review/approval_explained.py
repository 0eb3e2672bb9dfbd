"""What approving a proposal would do, in words."""

from datetime import timedelta

from pydantic import Field

from rulewheel.checks.conduct.conduct_check import ConductCheck
from rulewheel.decisions.rule_commands import revised
from rulewheel.domain.proposals import AnalysisType, Backtest, Origin, Proposal, Status
from rulewheel.domain.rules import Rule, RuleContent, Severity
from rulewheel.domain.values import Value
from rulewheel.learning.synthesis.repository_hits import Trial
from rulewheel.personal_names import PERSONAL_PROJECT
from rulewheel_app.destinations.bundle import BundledPrompt
from rulewheel_app.destinations.routes import Kind, Route
from rulewheel_app.repo.checkout import RULES_FOLDER
from rulewheel_app.services.review.repository_objections import objection_to
from rulewheel_app.terminal import SHORT_ID, counted

_SOURCES = {
    Origin.PERSON: "None: a person wrote this proposal.",
    Origin.JUDGEMENTS: "None: it comes from the findings of the rule that were judged.",
    Origin.META_LOOP: "None: the meta-loop proposed it.",
    Origin.GONE_LINE: "None: the rule has lost its line in an instruction file.",
}
_CHANGES = {
    AnalysisType.NEW_RULE: "A new rule of project {project}, because no rule covers this yet.",
    AnalysisType.IMPROVE_EXISTING: "Rule {rule}, reworded, because the mistake got past it.",
    AnalysisType.ADJUST_SCOPE: "Rule {rule}, widened, because the mistake lay outside its scope.",
    AnalysisType.RETIRE_RULE: "Rule {rule}, retired. `rulewheel rules restore` can bring it back.",
}
_NEW_TRIAL = "Its trial starts again, so its record so far no longer counts towards graduation."
_SKIP = "If you are sure of it, `proposals approve --enforce` skips the shadow."
_STARTS = "It starts as experimental: in shadow, it reports and never blocks."
_BLOCKS = "Once it has graduated, it blocks."
_WARNS = "Once it has graduated, it only warns, as its severity is LOW."
SAID_OF_ANY_RULE = (_STARTS, _BLOCKS, _SKIP)
_NAMES: dict[Kind, str] = {
    "custom": "a custom destination",
    "pattern_scanner": "the pattern scanner",
    "process": "the process rules",
    "corrections": "the corrections",
}


class Destination(Value):
    kind: Kind
    path: str = Field(description="Beside the bundle and the instruction block.")
    reason: str
    lines: tuple[str, ...] = Field(description="What approval changes and writes, in sentences.")
    quotes_a_prompt: bool


def source_of(proposal: Proposal, shown: int) -> str:
    if not shown:
        why = proposal.reason if proposal.status is Status.PENDING else None
        return _SOURCES.get(proposal.origin, "None.") + (f" Its reason: {why}" if why else "")
    count, confidence = proposal.evidence_count, proposal.draft.confidence
    more = f" The newest {shown}:" if shown < count else ""
    if lines := proposal.draft.content.written_in:
        return f"From {', '.join(line.place for line in lines)}.{more}"
    return f"{counted(count, 'correction')}, confidence {confidence:.2f}.{more}"


def destination_of(
    proposal: Proposal, project: str, route: Route, prompt: BundledPrompt | None, syncs: bool
) -> Destination:
    """`prompt` is what is committed of one. `syncs` says that approval here writes the files."""
    if proposal.draft.analysis_type is AnalysisType.RETIRE_RULE:
        files = [f"It leaves {RULES_FOLDER}, and every file that Rulewheel wrote it into."]
    else:
        files = [
            f"It enters {RULES_FOLDER}, and the instruction files if they have room for it.",
            f"It also goes to {_NAMES[route.kind]}, {route.path}, because {route.reason}.",
            "Committed with it are its words, scope, check and examples as shown here"
            + (
                f', and of the prompt: "{prompt.preview}".'
                if prompt
                else ", and no other evidence."
            ),
        ]
        if proposal.draft.content.written_in:
            files.insert(2, "An instruction file whose agents already read its line is left alone.")
    when = (
        "Approval writes these files in the repository, for you to commit."
        if syncs
        else "Approval writes no file here. `rulewheel sync` in the project's repository does."
    )
    lines: tuple[str, ...] = (_change(proposal, project), *files, when)
    if project == PERSONAL_PROJECT:
        lines = lines[0], "It holds in every repository on this machine, and enters no file."
    return Destination(
        kind=route.kind,
        path=route.path,
        reason=route.reason,
        lines=lines,
        quotes_a_prompt=prompt is not None,
    )


def enforcement_of(
    proposal: Proposal, changed: Rule | None, trial: Trial | None
) -> tuple[str, ...]:
    """`changed` is the rule as it stands, unless the proposal makes a new one."""
    draft, content = proposal.draft, proposal.draft.content
    result = draft.backtest
    if draft.analysis_type is AnalysisType.RETIRE_RULE:
        ends = "It will no longer be checked, or delivered to agents."
        if result and result.false_findings:
            return f"Judged findings: {result.false_findings} false, {result.originals} true.", ends
        return (ends,)
    lines = [*limits_of(content), *(_backtest(result) if result else ())]
    lines += tried_out(content, trial) if proposal.status is Status.PENDING else ()
    if objection := objection_to(proposal, trial):
        return (*lines, f"It cannot be approved as it is: {objection}.")
    lines += filter(None, [content.check.enforcement])
    if not content.check.runs:
        return tuple(lines)
    if changed and proposal.status is Status.PENDING:
        narrows = proposal.origin is Origin.JUDGEMENTS and "check" not in proposal.edited_fields
        after = revised(changed, content, changed.trial_since + timedelta(days=1), narrows)
        verb = "stays" if after.maturity is changed.maturity else "becomes"
        lines += [_NEW_TRIAL] * (after.trial_since != changed.trial_since)
        return (*lines, f"The rule {verb} {after.force}.")
    if changed:
        return tuple(lines)
    return (*lines, _STARTS, _WARNS if content.severity is Severity.LOW else _BLOCKS, _SKIP)


def limits_of(content: RuleContent) -> tuple[str, ...]:
    """A conduct check's explanation and episodes know nothing of the rule's scope."""
    if not (content.scope and isinstance(content.check, ConductCheck)):
        return ()
    return (
        f"This holds only within its scope, {' '.join(content.scope)}: for the files there, and "
        "the commands that run there. Elsewhere it stops nothing.",
    )


def tried_out(content: RuleContent, trial: Trial | None) -> tuple[str, ...]:
    if not content.check.reads_files:
        return ()
    if trial is None:
        return ("No repository of the project is at hand, so none of its files was searched.",)
    if not trial.searched:
        is_command = bool(content.check.swap)
        return (
            () if is_command else ("It applies to no file of this repository: none was searched.",)
        )
    such_as = f", such as {', '.join(trial.places)}" * bool(trial.places)
    return (f"In this repository: {trial.summary()}{such_as}.",)


def _change(proposal: Proposal, project: str) -> str:
    draft = proposal.draft
    rule = (proposal.rule_id or draft.rule_id or "")[:SHORT_ID]
    if draft.analysis_type in {AnalysisType.IMPROVE_EXISTING, AnalysisType.ADJUST_SCOPE}:
        if proposal.origin is Origin.JUDGEMENTS:
            return f"Rule {rule}, narrowed, because some of its findings were judged false."
        if proposal.origin is not Origin.CORRECTIONS or draft.content.written_in:
            return f"Rule {rule}, changed as above."
    return _CHANGES[draft.analysis_type].format(project=project, rule=rule)


def _backtest(result: Backtest) -> list[str]:
    if result.false_findings:
        return [f"Back-test on its judged findings: {result.summary()}."]
    return [
        f"Back-test: {result.summary()}.",
        f"The fix reproduces {result.fixed} of {result.originals} corrections."
        if result.fixed
        else "It offers no fix.",
    ]
