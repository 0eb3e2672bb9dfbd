"""A literal check, for comments, strings and files with no grammar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewheel.checks.code.phrase import Phrase
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.learning.synthesis.backtest import hits_at, lingering, reproduces
from rulewheel.learning.synthesis.cases import Case
from rulewheel.text.redaction.values import REDACTED
from rulewheel.text.sequences import common_ends

_TOKEN = re.compile(r"\s+|\w+|[^\w\s]")
# A phrase takes in one neighbouring word at most: more is the file's format, not the lesson.
_BEFORE, _AFTER = re.compile(r"([\w@$][\w./@=:-]*(?<!:) ?)?"), re.compile(r"( ?[\w./@=:-]*\w)?")
_LONGEST = 12  # tokens, spaces included
_SEEDS = 3


def phrase_for(cases: Sequence[Case]) -> Phrase | None:
    """The longest text that most originals share where they changed, and no correction has."""
    best: tuple[int, int, Phrase] | None = None
    candidates = {
        p.text: p for case in cases[:_SEEDS] for p in _candidates(case.edit.wrong, case.edit.right)
    }
    for phrase in candidates.values():
        holders = [case for case in cases if phrase.text in case.edit.wrong]
        if best and (len(holders), len(phrase.text)) <= best[:2]:
            continue
        placed = replace(phrase, within="comment" if cases[0].edit.form == "comment" else "code")
        check = CodeCheck(phrases=(placed,))
        caught = sum(bool(hits_at(check, case.before, case.differing[0])) for case in holders)
        if caught == len(holders) > 0 and not any(lingering(check, case) for case in cases):
            exact = all(reproduces(check, case) for case in holders)
            best = (caught, len(phrase.text), placed if exact else replace(placed, fix=None))
    return best[2] if best else None


def _candidates(wrong: str, right: str) -> Iterator[Phrase]:
    old, new = _TOKEN.findall(wrong), _TOKEN.findall(right)
    head, tail = common_ends(old, new)
    stop = len(old) - tail
    for left in range(max(0, head - _LONGEST), min(stop + 1, head + _LONGEST)):
        for right_edge in range(max(left + 1, head), min(len(old), left + _LONGEST) + 1):
            text = "".join(old[left:right_edge])
            if text != text.strip() or "\n" in text or not re.search(r"[^\W\d]{2}", text):
                continue
            if REDACTED in text or not (
                _BEFORE.fullmatch("".join(old[left:head]))
                and _AFTER.fullmatch("".join(old[stop:right_edge]))
            ):
                continue
            covers = left <= head and stop <= right_edge
            fix = "".join(new[left : len(new) - (len(old) - right_edge)]) if covers else None
            yield Phrase(text, None if REDACTED in (fix or "") else fix)
