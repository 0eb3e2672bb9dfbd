"""The edits of a spoken correction: its pairs, its rules, or else the remark as a whole."""

from rulewheel.domain.corrections import Preference, Remark
from rulewheel.domain.edits import Edit
from rulewheel.ids import content_id
from rulewheel.language.known_programs import names_a_program
from rulewheel.language.pairs import Pair
from rulewheel.language.preferences import preferences_in
from rulewheel.language.words import sentences
from rulewheel.learning.clustering.stance import stance

_LONGEST_EXCERPT = 600


def spoken_edits(content: Preference | Remark, last_command: str | None = None) -> list[Edit]:
    if isinstance(content, Preference):
        return [_preference(content.original, content.corrected, standing=True)]
    stated = preferences_in(sentences(content.text), last_command)
    # "Always use X instead of Y in tests" is a rule, of which the pair would lose the scope.
    pairs = [p for p in stated.pairs if p.standing or (_is_exact(p) and not stated.rules)]
    edits = [_preference(pair.old, pair.new, pair.standing) for pair in pairs]
    edits += [_remark(rule, standing=True) for rule in stated.rules]
    distinct = {edit.signature: edit for edit in edits}
    return list(distinct.values()) or [_remark(content.text, standing=False)]


def _is_exact(pair: Pair) -> bool:
    """Nobody repeats a description word for word, so that is clustered as a remark."""
    return names_a_program(pair.old) or " " not in pair.old + pair.new


def _remark(said: str, standing: bool) -> Edit:
    text = " ".join(said.split())[:_LONGEST_EXCERPT]
    return Edit(
        form="remark",
        family="remark",
        signature=content_id("remark", text.lower()),
        features=stance(text) or {f"+text:{text[:60].lower()}": 1.0},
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
