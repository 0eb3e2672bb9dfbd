"""Trying a check on its own evidence, and on code that people accepted."""

from collections.abc import Sequence

from rulewheel.checks.hit import Hit
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.proposals import Backtest
from rulewheel.domain.rules import RuleContent
from rulewheel.learning.splitting.alignment import align
from rulewheel.learning.splitting.embedded_changes import change_in_scope
from rulewheel.learning.synthesis.cases import Case, Span
from rulewheel.syntax.source import Source
from rulewheel.syntax.tree import Node, TooDeepError

# A check must catch this share of the originals, and flag none of the corrections.
_LEAST_CAUGHT = 0.6
# What most accepted files do is not a mistake, or not the one that was corrected.
_MOST_ACCEPTED, _FEW_FILES = 0.5, 5


def backtest(
    check: Check, cases: Sequence[Case], accepted: Sequence[Source], scope: tuple[str, ...] = ()
) -> Backtest:
    """An original outside the scope is not caught."""
    in_accepted = [len(check.find(source)) for source in accepted]
    reached = [c for c in cases if c.edit.path is None or change_in_scope(scope, c.edit.path)]
    return Backtest(
        originals=len(cases),
        caught=sum(bool(hits_at(check, case.before, case.edit.old_span)) for case in reached),
        corrected_flagged=sum(bool(lingering(check, case)) for case in reached),
        fixed=sum(reproduces(check, case) is True for case in reached),
        accepted_files=len(accepted),
        accepted_files_hit=sum(map(bool, in_accepted)),
        accepted_hits=sum(in_accepted),
    )


def backtest_examples(content: RuleContent) -> Backtest | None:
    """For a rule with no changed files behind it."""
    if not content.check.reads_files or not content.examples:
        return None
    return backtest(content.check, example_cases(content), (), content.scope)


def example_cases(content: RuleContent) -> list[Case]:
    language = next(iter(content.check.languages), None)
    return [Case.of_example(example, language) for example in content.examples]


def holds(result: Backtest) -> bool:
    common = result.accepted_files_hit > max(_FEW_FILES, _MOST_ACCEPTED * result.accepted_files)
    return (
        not common
        and result.caught >= max(1, _LEAST_CAUGHT * result.originals)
        and not result.corrected_flagged
    )


def hits_at(check: Check, source: Source, where: Span) -> list[Hit]:
    return [hit for hit in check.find(source) if hit.start <= where[1] and where[0] <= hit.end]


def lingering(check: Check, case: Case) -> list[Hit]:
    """The hits on the corrected code, unless the correction removed one.

    A place may hold a second mistake that the person left, and that is no fault of the check.
    """
    old, new = case.differing
    after = hits_at(check, case.after, new)
    return after if len(after) >= len(hits_at(check, case.before, old)) else []


def reproduces(check: Check, case: Case) -> bool | None:
    """Whether the fix makes the person's edit. None where it offers nothing."""
    hits = hits_at(check, case.before, case.edit.old_span)
    fixes = [fix for hit in hits if (fix := hit.fix())]
    results = [case.before.edited(fix.start, fix.end, fix.text) for fix in fixes]
    return any(_same_code(result, case) for result in results) if results else None


def _same_code(fixed: Source, case: Case) -> bool:
    if fixed.text == case.after.text:
        return True
    if case.edit.form != "code":
        return fixed.text.split() == case.after.text.split()
    try:
        return not align(Node.root_of(fixed), Node.root_of(case.after)).changes
    except TooDeepError:
        return False
