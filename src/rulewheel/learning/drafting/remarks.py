"""From what people said again and again to a rule's statement."""

import re
from collections import Counter

from rulewheel.language.words import sentences
from rulewheel.learning.clustering.stance import stance, topics
from rulewheel.learning.drafting.lessons import Lesson

_CHATTER = re.compile(
    r"^(?:(?:no|nope|ok|okay|hey|again|ugh|wait|hmm|yes|thanks|sorry|remember)\b[,.!:]+\s*|"
    r"(?:please|also|and|but|from now on|going forward|in (?:the )?future|next time|"
    r"i (?:told you|said)(?: to)?|i think|i want you to|remember to|make sure (?:you|to)|"
    r"(?:you |we )?(?:should|must|need to)(?! not|n['’]t))"
    r"\b[,:]?\s*)+|,? (?:please|again|i said|from now on|like you did)[.!]*$"
    r"|, you (?:just )?\w+ed\b.*$",
    re.IGNORECASE,
)
_AS_AN_ORDER = [
    (re.compile(pattern, re.IGNORECASE), order)
    for pattern, order in (
        (r"^(?:don['’]?t|not to|(?:you|we) (?:should|must)(?: not|n['’]t))\b", "Do not"),
        (r"^you (?:forgot|keep forgetting) to\b", "Do not forget to"),
        (r"^(?:why didn['’]?t you|you (?:didn['’]?t|did not))\b", "Do not forget to"),
        (r"^why (?:did|do|would) you(?! keep)\b", "Do not"),
        (r"^(?:why (?:do you keep|are you)|you keep)\b", "Stop"),
    )
]
# A sentence that begins so describes or asks, and so instructs nobody.
_DESCRIBING = re.compile(
    r"(?:i|it|its|that|thats|this|these|those|there|the|you|your|why|what|how|is|are|did|still)\b",
    re.IGNORECASE,
)
_REQUIRING = re.compile(r"\b(?:should|must|belongs?|always|never|needs? to)\b", re.IGNORECASE)


def against_remarks(lesson: Lesson) -> str | None:
    """Why they are worth no proposal, if they are not. People say "no, undo that" every day."""
    counts = Counter(topic for edit in lesson.edits for topic in topics(edit.features))
    shared = any(count * 2 > len(lesson.edits) for count in counts.values())
    # Paraphrases may share no word, but then each says what to do.
    if not (shared or all(_instructions(edit.right) for edit in lesson.edits)):
        return "the remarks do not say what they object to"
    if remark_statement(lesson).endswith(("?", "？")):
        return "the remarks are questions, and ask for nothing"
    return None


def remark_statement(lesson: Lesson) -> str:
    """In the words of whoever gave the instruction most typically."""
    typical = sorted(lesson.typical(), key=lambda edit: not edit.standing)
    instructions = (_instructions(edit.right) for edit in typical)
    return next(filter(None, instructions), None) or as_sentence(_bare(typical[0].right))


def as_sentence(text: str) -> str:
    first = text.partition(" ")[0].rstrip(",:")
    # A name such as `os.path` keeps its case.
    start = text[:1].upper() if first.replace("'", "").replace("’", "").isalpha() else text[:1]
    sentence = f"{start}{text[1:]}".rstrip(".!")
    return sentence if sentence.endswith(("?", "。", "！", "？")) else f"{sentence}."


def _instructions(remark: str) -> str:
    kept = []
    for sentence in sentences(remark):
        text = _bare(sentence.text)
        for pattern, order in _AS_AN_ORDER:
            if pattern.match(text):
                text = _bare(pattern.sub(order, text).rstrip("?"))
        instructs = _REQUIRING.search(text) or not _DESCRIBING.match(text)
        if instructs and not text.endswith("?") and topics(stance(text)):
            kept.append(as_sentence(text))
    return " ".join(kept[:2])


def _bare(text: str) -> str:
    return _CHATTER.sub("", text) or text
