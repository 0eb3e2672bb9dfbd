"""The looser ways in which people state a lasting rule, in English."""

import re

from rulewheel.language.detector.clauses import clause_words
from rulewheel.language.phrase_lookup import Phrases
from rulewheel.language.words import Sentence, sentences

_CLASSES = {
    "WE": "we you",
    "EVER": "always never",
    "THIS": "this that these those it them one",
    # These ask something of the product, not of the agent.
    "DISPLAY": "show display hide render redirect highlight see get",
}
_PHRASES = Phrases(
    {
        "rule": """
            WE should|must EVER !DISPLAY; WE need|have|want to EVER !DISPLAY;
            WE EVER want|need|have to !DISPLAY; i EVER want you; i want you to EVER;
            sure * EVER use|run|add|update|write|check; we must not !DISPLAY;
            ^ prefer !THIS|the|option|NUMBER; we|generally|usually prefer !THIS|the|option|NUMBER;
            our convention|policy|rule is; the convention is
            """,
        "order": """
            WE should|must; WE need to; ^ use|avoid|run|keep|make; lets use|avoid|keep; ^ do not;
            we use|keep|put|write; we do not use|put|write|commit|do|allow
            """,
        "general": """
            wherever|whenever|where we|you can; wherever|whenever|where possible; whenever you;
            every|each time you; in general; as a rule; going forward; from now on;
            in this repo|repository|project|codebase; across the codebase|repo|project
            """,
        "ban": "^ do not use|run !THIS; WE should not use|run !THIS",
        "report": "should|could|would have; should not have; it seems|looks; seems like",
        "modal": "should|must|always|never; need|needs|have|has to",
        "reason": "because|since; too slow|flaky|expensive|noisy; is|are deprecated|slow|flaky",
    },
    _CLASSES,
)
_NOTE_CUES = (".md", "remember", "future", "in mind")
_NOTE = (
    r"(?i)^(?:(?:ok|okay|and|also|no|please|can you|could you|let['’]?s),? )*(?:"
    r"(?:update|add|note|put|write|record|document)\b.{0,30}?\b(?:claude|agents|gemini)\.md`?"
    r"(?: file)?(?: that| to say(?: that)?| saying(?: that)?|:| to(?= always| never))"
    r"|(?:remember|keep in mind)(?: that| to|[:,])"
    r"|(?:note )?for (?:the future|future reference)[:,]"
    r") +(.{12,}?)\??$"
)


def noted_in(sentence: Sentence, alone: bool) -> Sentence | None:
    """What the person asks to have written down or remembered."""
    said = sentence.text.lower()
    found = any(cue in said for cue in _NOTE_CUES) and re.match(_NOTE, sentence.text)
    if not found or not (clauses := sentences(found[1])):
        return None
    # Beside a request, a fact to keep in mind is only its background.
    instructs = ".md" in said[: found.start(1)] or _shown_by(clauses[0]) & {"order", "modal"}
    return clauses[0] if alone or instructs else None


def states_a_convention(sentence: Sentence) -> bool:
    found = _shown_by(sentence)
    if "report" in found:
        return False
    return "rule" in found or {"ban", "reason"} <= found or _is_a_general_order(sentence)


def _is_a_general_order(sentence: Sentence) -> bool:
    """Not "hurry where you can, but do not guess": there the two belong to different clauses."""
    words = clause_words([sentence])
    found = list(_PHRASES.found_in(words))
    ordering = {words[: at + 1].count("^") for name, at in found if name == "order"}
    return bool(ordering) and any(
        words[at - 1] == "^" or words[:at].count("^") in ordering
        for name, at in found
        if name == "general"
    )


def _shown_by(sentence: Sentence) -> set[str]:
    return {name for name, _ in _PHRASES.found_in(clause_words([sentence]))}
