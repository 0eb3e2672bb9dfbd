"""A rule after a change of its maturity, its retirement or its pause."""

from rulewheel.domain.rules import Maturity, Rule
from rulewheel.events.decisions import RulePaused, RuleRestored, RuleRetired, StatusChange


def evolved(rule: Rule, decision: StatusChange) -> Rule:
    update: dict[str, object]
    if isinstance(decision, RuleRetired):
        update = {"retired_at": decision.at}
    elif isinstance(decision, RulePaused):
        update = {"paused_until": decision.until, "moves": rule.moves + 1}
    elif isinstance(decision, RuleRestored):
        # What recurred, or did not happen, while it was retired is not held against it.
        update = dict.fromkeys(("matured_at", "trial_since", "revised_at"), decision.at)
        update |= {
            "retired_at": None,
            "maturity": Maturity.EXPERIMENTAL,
            "restores": rule.restores + 1,
        }
    else:
        update = {"maturity": decision.maturity, "matured_at": decision.at, "moves": rule.moves + 1}
        update |= {"trial_since": decision.at} if decision.restarts_trial else {}
    return rule.model_copy(update=update | {"file_gone": False})
