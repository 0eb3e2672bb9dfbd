"""The lifecycle under events that come twice, and in any order."""

from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rulewheel.events.inputs import DemoteRule, JudgeFinding, PromoteRule, RestoreRule, RetireRule
from rulewheel.events.verdicts import RulesDelivered
from rulewheel_projections.sql.refold import refold
from tests.library.decisions.events import approved, found, observed, on, standing_on
from tests.support.pipeline import PROJECT, pipelines

SEEDED = settings(
    max_examples=20,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
SAYS = {"fixed": True, "kept": True, "accepted": False, "undone": False, "suppressed": False}
HAPPENINGS = [*SAYS, "found", "challenged", "by agent", "said true", "said false", "delivered"]
COMMANDS = ["promote", "prove", "demote", "retire", "restore"]
_FOLDERS = count()


def histories(kinds):
    """Each thing happens on a day of its own."""
    things = st.lists(
        st.tuples(st.sampled_from(kinds), st.sampled_from("abc")), min_size=1, max_size=14
    )
    return things.map(lambda each: [(day, *thing) for day, thing in enumerate(each, 1)])


def event(rule, day, kind, finding):
    by_hand = {"actor": "lead", "rule_id": rule, "reason": "The team agreed."}
    others = {
        "found": found(rule, finding),
        "suppressed": found(rule, finding, suppressed=True),
        "by agent": found(rule, finding, suppressed=True, suppressed_by_agent=True),
        "said true": JudgeFinding(**by_hand, finding_id=finding, correct=True),
        "said false": JudgeFinding(**by_hand, finding_id=finding, correct=False),
        "delivered": RulesDelivered(conversation=finding, rule_ids=(rule,)),
        "promote": PromoteRule(**by_hand, to="stable"),
        "prove": PromoteRule(**by_hand, to="proven"),
        "demote": DemoteRule(**by_hand),
        "retire": RetireRule(**by_hand),
        "restore": RestoreRule(**by_hand),
    }
    return on(day, others.get(kind) or observed(rule, kind, finding))


def judgement(history, finding):
    """The model: a person's last word, else the last inference. A suppression is news once."""
    kinds = [kind for _, kind, own in history if own == finding]
    if not {"found", "suppressed", "by agent"}.intersection(kinds):
        return None
    first = next((n for n, kind in enumerate(kinds) if kind in ("suppressed", "by agent")), None)
    inferred = [
        SAYS[k] for n, k in enumerate(kinds) if k in SAYS and (k != "suppressed" or n == first)
    ]
    said = [kind == "said true" for kind in kinds if kind.startswith("said")]
    return (said or inferred or [None])[-1]


def delivered(data, history):
    again = data.draw(st.lists(st.sampled_from(history), max_size=5))
    return data.draw(st.permutations(history + again))


@SEEDED
@given(history=histories(HAPPENINGS), data=st.data())
def test_judgements_and_maturity_depend_on_neither_order_nor_repeats(tmp_path: Path, history, data):
    with pipelines(tmp_path / str(next(_FOLDERS))) as open_one:
        orderly, chaotic = (open_one(min_judgements=2) for _ in range(2))
        rule = approved(orderly)
        orderly.send(*(event(rule, *thing) for thing in history))
        arrivals = [event(rule, *thing) for thing in delivered(data, history)]
        early = data.draw(st.integers(0, len(arrivals)))
        chaotic.send(*arrivals[:early])  # before the rule is known
        approved(chaotic)
        for arrival in arrivals[early:]:
            chaotic.send(arrival)
        standing, expected = standing_on(chaotic, 61), [judgement(history, one) for one in "abc"]
        true, false = expected.count(True), expected.count(False)
        assert (standing.true_findings, standing.false_findings) == (true, false)
        assert standing.rule.maturity == ("proven" if true >= 2 and not false else "experimental")
        assert standing == standing_on(orderly, 61)
        assert chaotic.digest() == orderly.digest()


@SEEDED
@given(history=histories(HAPPENINGS + COMMANDS * 2), data=st.data())
def test_commands_apply_once_and_a_replay_ends_in_the_same_state(tmp_path: Path, history, data):
    with pipelines(tmp_path / str(next(_FOLDERS))) as open_one:
        pipeline = open_one(min_judgements=2, stable_days=0)
        rule = approved(pipeline)
        arrivals = delivered(data, history)
        for thing in arrivals:
            pipeline.send(event(rule, *thing))
        after = standing_on(pipeline, 61).rule
        assert standing_on(pipeline, 61).rule == after
        assert not (after.shadow and after.blocks)
        ends = [kind for _, kind, _ in dict.fromkeys(arrivals) if kind in ("retire", "restore")]
        before = pipeline.digest()
        with pipeline.store.writing(PROJECT) as writer:
            assert (rule not in writer.rules.by_id()) == (ends[-1:] == ["retire"])
            commands = sum(kind in COMMANDS or kind.startswith("said") for _, kind, _ in history)
            assert writer.audit.count(rule, "lead") == commands
            refold(writer)
        pipeline.send(*(event(rule, *thing) for thing in history))
        assert pipeline.digest() == before
