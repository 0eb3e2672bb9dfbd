"""The effectiveness gate: a rule that has had time to work must have no recurrence."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.values import Value
from rulewheel.errors import BadInputError, OutageError
from rulewheel.events.envelope import Topic
from rulewheel_app.services.reports.rule_reports import RuleReport, rule_reports
from rulewheel_app.services.reports.watched_sources import Watch
from rulewheel_app.services.served import served
from rulewheel_app.services.spool.hook_health import health
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID, counted

_SHORTEST_PREFIX = 6


class GatedRule(RuleReport):
    """`allowed` is the allowlist's reason."""

    fails: bool
    allowed: str | None


class GateResult(Value):
    """`faults` say that recurrences may have gone uncounted."""

    passed: bool
    items: tuple[GatedRule, ...]
    total: int
    faults: tuple[str, ...]
    warnings: tuple[str, ...]


@served(TokenRole.READER)
def run_gate(workspace: Workspace, settle: bool) -> GateResult:
    """With `settle`, the corrections that are waiting are counted first."""
    faults = list(_unsettled(workspace)) if settle else []
    settings, reports = workspace.deployment.settings, rule_reports(workspace)
    ripe = workspace.deployment.clock() - timedelta(days=settings.recurrence_grace_days)
    watch = Watch(workspace)
    allowed, warnings = _allowed(settings.recurrence_allowlist, reports, watch)
    rules = [
        GatedRule(
            **dict(report),
            fails=bool(report.recurrences)
            and report.approved_at < ripe
            and report.rule_id not in allowed,
            allowed=allowed.get(report.rule_id),
        )
        for report in reports
    ]
    faults += _faults(workspace)
    faults += [
        f"nothing has looked for the mistake of rule {rule.rule_id[:SHORT_ID]}: {cause}"
        for rule in rules
        if rule.approved_at < ripe and not (rule.fails or rule.allowed)
        if (cause := watch.blindness(rule))
    ]
    if not (rules or faults):
        faults.append("no rule is in force, so nothing was looked for")
    return GateResult(
        passed=not (faults or any(rule.fails for rule in rules)),
        items=tuple(rules),
        total=len(rules),
        faults=tuple(faults),
        warnings=tuple(warnings),
    )


def _allowed(
    allowlist: Mapping[str, str], reports: Sequence[RuleReport], watch: Watch
) -> tuple[dict[str, str], list[str]]:
    allowed, warnings = {}, []
    for prefix, reason in allowlist.items():
        named = [report for report in reports if report.rule_id.startswith(prefix)]
        if len(named) != 1 or len(prefix) < _SHORTEST_PREFIX:
            warnings.append(
                f"the allowlist's {prefix} allows nothing: it must be the id of one rule in force, "
                f"or at least {_SHORTEST_PREFIX} characters of it"
            )
        else:
            allowed[named[0].rule_id] = reason
            if not (named[0].recurrences or watch.blindness(named[0])):
                warnings.append(f"the allowlist's {prefix} is no longer needed")
    return allowed, warnings


def _unsettled(workspace: Workspace) -> Iterator[str]:
    try:
        workspace.settle_all()
    except OutageError as error:
        yield f"corrections may be waiting uncounted: {error}"


def _faults(workspace: Workspace) -> Iterator[str]:
    deployment = workspace.deployment
    if not workspace.is_known():
        yield f"project {workspace.project} is unknown here, so nothing could be counted"
    if workspace.folder:
        spool = health(deployment.settings.home, workspace.folder)
        if spool.spool_size and spool.drain_error:
            yield f"what the hooks captured is stuck ({spool.drain_error}): see `rulewheel doctor`"
        if spool.damaged_lines:
            yield f"{counted(spool.damaged_lines, 'damaged capture')}: see `rulewheel doctor`"
    letters = deployment.dead_letters.of(workspace.project)
    if lost := sum(letter.topic in (None, Topic.CORRECTIONS) for letter in letters):
        yield f"{counted(lost, 'correction')} set aside: see `rulewheel dead-letters list`"
    with workspace.reading() as state:
        rules = state.rules.by_id().values()
    for rule in rules:
        try:
            rule.content.check.validate()
        except BadInputError as error:
            yield f"rule {rule.id} cannot recognise its mistake: {error}"
