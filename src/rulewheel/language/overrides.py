"""What a person says to let an agent past a rule that has just stopped it."""

import re

_CLAUSE = r"[^.!?;,\n]+[.!?;,\n]?"
_NEGATED = r"\b(?:don.?t|do not|never|not|stop|shouldn.?t|can.?t|cannot|why|who|if|unless)\b"
_THE_RULE = r"(?:the|that|this|those|these|your) (?:[\w-]+ )?(?:rules?|checks?|hooks?|gate|block)"
_NAMED = r"\b(?:pause|skip|ignore|override) (?:the )?rule \[?([0-9a-z][\w-]{3,})"
_WHATEVER_IT_WAS = (
    r"^(?:(?:just|please|and|but|then|ok|yes|now) )*+"
    r"(?!(?:i|it|we|that|this|the|you|thanks)\b)\w+ .*\banyway\W*$"
    rf"|\b(?:skip|ignore|override|bypass|pause|waive) (?:{_THE_RULE}|rulewheel)"
    r"\W*(?:$|for |here|this |and )"
    rf"|\b(?:{_THE_RULE}|rulewheel) is (?:wrong|mistaken)\b"
)
_DOES_NOT_APPLY = rf"\b{_THE_RULE} (?:does not|doesn.?t|do not|don.?t) apply\b"
# These count only beside a word of what was stopped, or of what it waited for.
_WANTS_IT = (
    r"\bi (?:really (?:do )?|do )(?:want|need|mean)\b"
    r"|\b(?:this once|this (?:one )?time|for this one)\b"
    r"|\byou (?:can|may)\b|\b(?:go ahead and|fine to|ok(?:ay)? to|allowed to|i allow)\b"
)
_SPARES_IT = r"\b(?:skip|without|no need (?:to|for)|(?:don.?t|do not) (?:bother|need))\b"
_YES = (
    r"\W*(?:y|yes|yeah|yep|ok|okay|sure|fine|approved?|lgtm|go ahead|go for it|do it|please do"
    r"|proceed|ja|oui|si|sí|да)\b(?!.*\b(?:but|except|not|never|don.?t|no|instead|first)\b)"
)
_EVERYDAY = frozenset("run git the and write create read finish change file".split())


def rules_named(text: str) -> list[str]:
    """The ids, or their starts, in "pause rule 1a2b3c4d"."""
    return [name for clause in _plain(text) for name in re.findall(_NAMED, clause)]


def overrides(text: str, stopped: str, needed: str) -> bool:
    """`stopped` is the action, and `needed` what it waited for, in words."""
    for clause in _plain(text):
        if re.search(_WHATEVER_IT_WAS, clause):
            return True
        if (
            re.search(_WANTS_IT, clause)
            and mentions(clause, stopped)
            and not mentions(clause, needed)
        ):
            return True
    for clause in _clauses(text):
        spares = re.search(_SPARES_IT, clause)
        is_plain = spares and not re.search(_NEGATED, clause[: spares.start()])
        if re.search(_DOES_NOT_APPLY, clause) or (
            spares and is_plain and mentions(clause[spares.end() :], needed)
        ):
            return True
    return False


def agrees(text: str) -> bool:
    """To a question."""
    return "?" not in text and re.match(_YES, text.lower()) is not None


def mentions(text: str, about: str) -> bool:
    """By the start or the end of a word, so that "tests" is about `pytest`."""
    own = {word.rstrip("s") for word in re.findall(r"[^\W\d_]{3,}", about.lower())} - _EVERYDAY
    said = {word.rstrip("s") for word in re.findall(r"[^\W\d_]{3,}", text.lower()[:2000])}
    return any(
        a == b or (min(len(a), len(b)) > 3 and (a.startswith(b) or b.endswith(a)))
        for a in said - _EVERYDAY
        for b in own
    )


def _plain(text: str) -> list[str]:
    return [clause for clause in _clauses(text) if not re.search(_NEGATED, clause)]


def _clauses(text: str) -> list[str]:
    """But for questions, and for what is quoted."""
    own = re.sub(r'"[^"\n]*"|“[^”\n]*”', " ", text[:2000].lower())
    return [clause.strip() for clause in re.findall(_CLAUSE, own) if not clause.endswith("?")]
