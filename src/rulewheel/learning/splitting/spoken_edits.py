"""The edits of a spoken correction: its pairs, its rules, or else the remark as a whole."""

from rulewheel.domain.corrections import Preference, Remark
from rulewheel.domain.edits import Edit
from rulewheel.ids import content_id
from rulewheel.language.lasting_rules import rules_in
from rulewheel.language.pairs import pairs_in
from rulewheel.language.words import sentences
from rulewheel.learning.clustering.remark_words import words_of

_LONGEST_EXCERPT = 600


def spoken_edits(
    content: Preference | Remark, last_command: str | None = None, outright: bool = False
) -> list[Edit]:
    """What was said `outright` is meant as a rule, however it is worded."""
    if isinstance(content, Preference):
        return [_preference(content.original, content.corrected, standing=True)]
    said = sentences(content.text)
    pairs = [p for p in pairs_in(said, last_command) if not p.qualified]
    pairs = [pair for pair in pairs if pair.standing or not outright]
    terms = [term.lower() for pair in pairs for term in (pair.old, pair.new)]
    rules = [rule for rule in rules_in(said) if not any(term in rule.lower() for term in terms)]
    edits = [_preference(pair.old, pair.new, pair.standing) for pair in pairs]
    # A person who wrote out a rule meant all of it, its exceptions too.
    edits += [_remark(rule, standing=True) for rule in rules if pairs or not outright]
    distinct = {edit.signature: edit for edit in edits}
    return list(distinct.values()) or [_remark(content.text, standing=outright)]


def excerpt_of(said: str) -> str:
    return " ".join(said.split())[:_LONGEST_EXCERPT]


def _remark(said: str, standing: bool) -> Edit:
    text = excerpt_of(said)
    return Edit(
        form="remark",
        family="remark",
        signature=content_id("remark", text.lower()),
        features=words_of(text) or {f"+text:{text[:60].lower()}": 1.0},
        gist=text,
        wrong="",
        right=text,
        standing=standing,
    )


def _preference(original: str, corrected: str, standing: bool) -> Edit:
    wrong, right = (
        text.strip().strip("`").strip()[:_LONGEST_EXCERPT] for text in (original, corrected)
    )
    same_but_case = wrong.lower() == right.lower()
    terms = [" ".join((t if same_but_case else t.lower()).split()) for t in (wrong, right)]
    signature = content_id("preference", terms)
    return Edit(
        form="preference",
        family="preference",
        signature=signature,
        features={f"+pair:{signature}": 1.0},
        gist=f"use {right} instead of {wrong}",
        wrong=wrong,
        right=right,
        standing=standing,
    )


def spoken_edit(content: Remark) -> Edit:
    """The first, for a statement that says one thing."""
    return spoken_edits(content)[0]
