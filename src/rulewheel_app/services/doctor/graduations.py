"""Whether the rules that block have earned that from people."""

from collections.abc import Iterator

from rulewheel.decisions.graduation import is_unearned
from rulewheel.events.inputs import PromoteRule
from rulewheel.publication.public_rule import public
from rulewheel_app.services.doctor.diagnosis import Diagnosis
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.terminal import SHORT_ID
from rulewheel_streams.jobs.standings import standings_of

_PROMOTION = PromoteRule.TYPE.removeprefix("rulewheel.")


def check_graduations(workspace: Workspace) -> Iterator[Diagnosis]:
    """Release 0.1.0 took an agent's obedience for proof."""
    deployment = workspace.deployment
    with workspace.reading() as state:
        enforced = [rule for rule in state.rules.by_id().values() if not rule.shadow]
        for standing in standings_of(state, deployment.clock(), enforced) if enforced else ():
            rule, log = standing.rule, state.audit.newest(standing.rule.id, None, None)
            moves = [entry for entry in log if entry.action == _PROMOTION and not entry.refusal]
            if not moves or moves[0].actor is not None:
                continue
            if is_unearned(standing, moves[0].reason or "", deployment.settings.bar):
                id_, statement = rule.id[:SHORT_ID], public(rule.content).statement
                yield Diagnosis(
                    "graduation",
                    "warning",
                    f"Rule {id_} became {rule.maturity} on an agent's obedience, "
                    f"which people have not confirmed: {statement.rstrip('.')}",
                    f'Run `rulewheel rules demote {id_} --to experimental --reason "Unconfirmed"`. '
                    f"If it is right, keep it with `rulewheel rules promote {id_} --to "
                    f'{rule.maturity} --reason "It is right"`.',
                )
