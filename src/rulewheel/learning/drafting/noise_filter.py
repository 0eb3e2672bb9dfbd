"""Telling a lesson from ordinary work that happens to repeat.

A correction that someone reported gets the benefit of the doubt. Most edits in a commit
correct nothing, so those must clear a higher bar. Each function gives the reason against.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.domain.proposals import Backtest
from rulewheel.learning.drafting.lessons import Lesson
from rulewheel.learning.splitting.delta import leaves_of
from rulewheel.learning.splitting.tokens import WordRole
from rulewheel.learning.synthesis.backtest import backtest
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.shapes import by_shape
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.tree import Node

_MOST_TOKENS = 24
_MOST_WORDS = 4
_ENOUGH = 3
_MOST_HITS = 1.5  # in accepted code, for each correction
_WORDS = (WordRole.NAME, WordRole.KEYWORD, WordRole.OPERATOR, WordRole.VARIABLE, WordRole.TEXT)


def against_edits(lesson: Lesson) -> str | None:
    """Judged before any check is sought, since that is the slow part."""
    if not lesson.is_mined:
        return None
    if len({(member.repo, member.path) for member in lesson.members}) == 1:
        return "one file that keeps changing is no pattern"
    if lesson.edits[0].form != "code":
        sizes = [
            sum(f"{WordRole.TEXT}:" in name for name in edit.features) for edit in lesson.edits
        ]
        wordy = median(sizes) > _MOST_WORDS or not lesson.changed("-", WordRole.TEXT)
        reason = "the edits rewrite text" if wordy else None
    else:
        reason = _against_code(lesson, lesson.sites)
    if reason is None and lesson.reversals() * 2 >= len(lesson.edits):
        return "people make the opposite edit nearly as often"
    return reason


def against_check(lesson: Lesson, check: CodeCheck | None) -> str | None:
    if check:
        return _against_mined_check(lesson, check) if lesson.is_mined else None
    if not (_share_a_name(lesson) or _same_words(lesson)):
        return "no check holds, and the edits have no word in common"
    # A missing statement seldom has a pattern, and is still worth a reminder.
    missing = [not site.change.old and site.change.new[0].is_statement for site in lesson.sites]
    return "no check holds" if lesson.is_mined and not (missing and all(missing)) else None


def _against_mined_check(lesson: Lesson, check: CodeCheck) -> str | None:
    for phrase in check.phrases:
        directive = all(_opens(edit.wrong, phrase.text) for edit in lesson.edits)
        if phrase.within == "comment" and not (phrase.fix or directive):
            return "the edits reword comments"
    left = sum(bool(check.find(source)) for source in lesson.corrected_files())
    if left * 2 >= len(lesson.edits):
        return "people left the same code standing in the files that they changed"
    result = backtest(check, lesson.cases, lesson.accepted)
    if result.accepted_hits > _MOST_HITS * result.originals and not _is_migration(lesson, result):
        return "what was changed is common in accepted code, and nothing in particular replaces it"
    return None


def _is_migration(lesson: Lesson, result: Backtest) -> bool:
    """Then the many hits are old code that has yet to be moved over."""
    if lesson.edits[0].form != "code":
        return not any(edit.right for edit in lesson.edits)  # a directive is being dropped
    rewritten = all(site.replacement and site.nodes[0].children for site in lesson.sites)
    return rewritten and _share_a_name(lesson) and result.fixed * 2 > result.originals


def _share_a_name(lesson: Lesson) -> bool:
    roles = (
        (WordRole.NAME, WordRole.KEYWORD) if lesson.edits[0].form == "code" else (WordRole.TEXT,)
    )
    return any(lesson.changed(sign, *roles) for sign in "-+")


def _same_words(lesson: Lesson) -> bool:
    return all(lesson.changed(sign, *_WORDS) for sign in "-+")


def _opens(comment: str, phrase: str) -> bool:
    return re.sub(r"^\W+", "", comment).startswith(re.sub(r"^\W+", "", phrase))


def _against_code(lesson: Lesson, sites: Sequence[Site]) -> str | None:
    if not sites or median(map(_size, sites)) > _MOST_TOKENS:
        return "the edits are too large to be one correction"
    usual, _ = Counter((bool(s.change.old), bool(s.change.new)) for s in sites).most_common(1)[0]
    if all(usual):
        return _against_substitution(lesson, sites)
    runs = [[n for n in site.change.old + site.change.new if n.named] for site in sites]
    if sum(len(run) == 1 and _is_habit(run[0]) for run in runs) * 2 <= len(runs):
        return "the edits add or remove behaviour"
    if not lesson.changed("-", WordRole.NAME) and not lesson.changed("+", WordRole.NAME):
        return "the edits have no name in common"
    repeats = max(Counter(run[0].key for run in runs if run).values())
    inserts_statements = usual == (False, True) and any(run[0].is_statement for run in runs if run)
    return (
        "the edits add different code"
        if inserts_statements and repeats < max(_ENOUGH, len(runs) / 2)
        else None
    )


def _against_substitution(lesson: Lesson, sites: Sequence[Site]) -> str | None:
    if len(by_shape(sites)[0]) < max(min(_ENOUGH, len(sites)), len(sites) / 3):
        return "the edits do not share a shape"
    return None if _share_a_name(lesson) or _same_words(lesson) else "the edits share no name"


def _size(site: Site) -> int:
    return len(leaves_of(site.delta.removed + site.delta.added))


def _is_habit(node: Node) -> bool:
    """What people forget or leave behind: one call, a named argument, a keyword's operand."""
    parent = node.parent
    if parent is None or node.enclosing_import or any(is_block(n.kind) for n in node.walk()):
        return False
    if node.is_statement:
        return (
            "assign" not in node.kind
            and "decl" not in node.kind
            and any(n.callee for n in node.walk())
        )
    return node.kind == "decorator" or node.is_arguments or parent.is_arguments
