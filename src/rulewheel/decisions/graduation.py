"""Whether a rule has earned another maturity, and what it lacks if not."""

import math
from datetime import timedelta

from rulewheel.domain.rules import Maturity
from rulewheel.domain.values import Value
from rulewheel.events.decisions import MaturityChanged
from rulewheel.measures.standing import Bar, Standing

_BY_PEOPLE = "judged by people"


class Shortfall(Value):
    """What a rule still lacks for `maturity`. Guidance is judged by deliveries.

    `waited` and `tried` are the days, and the judgements or deliveries, that it already has.
    Its evidence must also come from `conversations` more, and from `active_days` more.
    """

    maturity: Maturity
    waited: int
    tried: int
    days: int
    judgements: int = 0
    deliveries: int = 0
    rate_under: float | None = None
    conversations: int = 0
    active_days: int = 0

    @property
    def met(self) -> bool:
        lacking = self.judgements, self.deliveries, self.conversations, self.active_days
        return not (self.days or any(lacking))

    def in_words(self) -> str:
        true = "true " * (self.rate_under is not None)
        rate = f" (to get under {self.rate_under * 100:g}% false)" if self.rate_under else ""
        spread = [
            _more(self.conversations, "conversation", lead=" from "),
            _more(self.active_days, "day", lead=" on "),
        ]
        counted = _more(self.judgements, f"{true}judgement", f" by a person{rate}") or _more(
            self.deliveries, "delivery", " without a recurrence"
        )
        evidence = f"{counted or 'evidence'}{''.join(spread)}" if any(spread) else counted
        lacking = filter(None, (evidence, _more(self.days, "day", " in its trial" * any(spread))))
        joint = ", and " if any(spread) else " and "
        return joint.join(lacking) or "only the next run of `rulewheel rules graduate`"


def _more(count: int, noun: str, tail: str = "", lead: str = "") -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{lead}{count} more {noun if count == 1 else plural}{tail}" if count else ""


def decide_maturity(standing: Standing, bar: Bar) -> list[MaturityChanged]:
    """Depends on the standing alone, so it does not matter how often the job runs."""
    rule = standing.rule
    # A clock that is behind the rule's last move knows too little to move it again.
    if rule.retired_at or standing.at < (rule.matured_at or standing.at):
        return []
    fault = None if rule.shadow else _fault(standing, bar)
    moves = [(Maturity.EXPERIMENTAL, fault)] if fault else []
    # Guidance may have lived down its recurrences since the job last ran.
    least = Maturity.EXPERIMENTAL if fault else rule.maturity
    higher = [level for level in Maturity if level.rank > least.rank]
    moves += [(one, _merit(standing)) for one in higher if _needs(standing, bar, one).met]
    return [
        MaturityChanged(rule_id=rule.id, maturity=level, at=standing.at, reason=reason)
        for level, reason in moves
    ]


def needs_of(standing: Standing, bar: Bar) -> Shortfall | None:
    """For its next maturity. None for a rule that is proven or retired."""
    above = standing.rule.maturity.above
    return _needs(standing, bar, above) if above and not standing.rule.retired_at else None


def is_unearned(standing: Standing, promoted_for: str, bar: Bar) -> bool:
    """Of a rule that the job promoted: that it did so without the evidence of people."""
    if standing.is_guidance or _BY_PEOPLE in promoted_for:
        return False
    return not _needs(standing, bar, Maturity.STABLE).model_copy(update={"days": 0}).met


def _needs(standing: Standing, bar: Bar, level: Maturity) -> Shortfall:
    stable = level is Maturity.STABLE
    days, rate = (
        (bar.stable_days, bar.stable_rate) if stable else (bar.proven_days, bar.proven_rate)
    )
    since = standing.clean_since if standing.is_guidance else standing.rule.trial_since
    wait = max(0, math.ceil((since + timedelta(days) - standing.at) / timedelta(days=1)))
    evidence = standing.evidence
    common = {
        "waited": max(0, (standing.at - since).days),
        "days": wait,
        "active_days": max(0, bar.occasions - evidence.days),
    }
    if standing.is_guidance:  # each delivery is to a conversation of its own
        lacking = max(0, bar.min_judgements - evidence.count)
        return Shortfall(maturity=level, **common, tried=evidence.count, deliveries=lacking)
    judged = evidence.count + standing.false_findings
    # The least number of judgements among which this many false ones are under the rate.
    diluted = math.floor(round(standing.false_findings / rate, 6)) + 1
    noisy = bool(standing.false_findings) and diluted > judged
    return Shortfall(
        maturity=level,
        **common,
        tried=judged,
        judgements=max(0, max(bar.min_judgements, diluted) - judged),
        conversations=max(0, bar.occasions - evidence.conversations),
        rate_under=rate if noisy else None,
    )


def _fault(standing: Standing, bar: Bar) -> str | None:
    """Only news demotes, so a person who promotes a rule knowing its record is not overruled."""
    since = standing.rule.matured_at or standing.rule.trial_since
    if standing.is_guidance:
        failed, tried = len(standing.corrections_after(since)), standing.trial_deliveries
        reason = f"the mistake recurred {failed} times in {tried} deliveries"
    else:
        news = standing.last_false is not None and standing.last_false >= since
        failed, tried = standing.false_findings * news, standing.judgements
        reason = f"{failed} of {tried} judged findings were false"
    return reason if tried >= bar.min_judgements and failed / tried > bar.demote_rate else None


def _merit(standing: Standing) -> str:
    if standing.is_guidance:
        days = (standing.at - standing.clean_since).days
        return f"{standing.evidence.count} deliveries in {days} days without a recurrence"
    days = (standing.at - standing.rule.trial_since).days
    true, judged = standing.evidence.count, standing.evidence.count + standing.false_findings
    return f"{true} of {judged} findings {_BY_PEOPLE} were true, in {days} days"
