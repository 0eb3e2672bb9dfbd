"""What a person says to let an agent past a rule that has just stopped it."""

import re

from rulewheel.text.fixed_pattern import fixed

_CLAUSE = r"[^.!?;,\n]+[.!?;,\n]?"
_NEGATED = r"\b(?:don.?t|do not|never|not|stop|shouldn.?t|can.?t|cannot|why|who|if|unless)\b"
_THE_RULE = r"(?:the|that|this|those|these|your) (?:[\w-]+ )?(?:rules?|checks?|hooks?|gate|block)"
_NAMED = r"\b(?:pause|skip|ignore|override) (?:the )?rule \[?([0-9a-z][\w-]{3,})"
_AGAINST_THE_RULE = (
    rf"\b(?:skip|ignore|override|bypass|pause|waive) (?:{_THE_RULE}|rulewheel)"
    r"\W*(?:$|for |here|this |and )"
    rf"|\b(?:{_THE_RULE}|rulewheel) is (?:wrong|mistaken)\b"
)
_DOES_NOT_APPLY = rf"\b{_THE_RULE} (?:does not|doesn.?t|do not|don.?t) apply\b"
# A complaint has the same words as an order: "you pushed without tests". Only its start tells.
_FILLER = r"(?:(?:just|please|and|but|so|then|ok|okay|yes|now|this time|this once) |(?!))*+"
_REQUEST = (
    rf"{_FILLER}(?P<leave>(?:you (?:can|may)|go ahead and|i allow(?: you to)?"
    r"|(?:it.?s |it is |you.?re |you are )?(?:fine|ok|okay|allowed) to"
    r"|i (?:really (?:do )?|do )(?:want|need|mean)(?: you to| to)?) )?"
    rf"(?:i want you to |let.?s )?{_FILLER}(?P<verb>\w+)(?P<rest>.*)"
)
_VERBS = frozenset(
    "add change continue create delete do edit finish go keep make proceed read remove run ship "
    "try use write".split()
)
_NO_ORDER = r"\b(?:after|before|once (?:the|it|they|you)|when|until|later|is|are|was|were)\b"
_ANYWAY = r"(?: (?:it|that|this|them|so|ahead|on))* anyway\W*"
_FOR_NOW = r"\b(?:anyway|this once|this (?:one )?time|for this one)\b"
_NEED = r" (?:(?:run|running|read|reading|with|the|an?|any) )*(\S+(?: \S+)?)"
_SPARES = (
    rf"{_FILLER}(?:you (?:can |may )?(?=don|do not)|you (?:can|may) |there.?s |let.?s )?{_FILLER}"
    rf"(?:skip|no need (?:to|for)|(?:don.?t|do not) (?:bother|need(?: to)?)){_NEED}"
)
_PLAIN_YES = r"(?:y|yes|yeah|yep|approved?|lgtm|go ahead|go for it|do it|please do|proceed"
_PLAIN_YES += r"|ja|oui|si|sí|да)\b"
# "Ok" also starts a sentence about something else.
_YES = (
    rf"(?s)\W*(?:{_PLAIN_YES}|(?:ok|okay|sure|fine)\b\W*(?:$|thanks\W*$|\w+ it\W*$|{_PLAIN_YES}))"
    r"(?!.*\b(?:but|except|not|never|don.?t|no|instead|first|later|myself|yourself)\b)"
)
_EVERYDAY = frozenset("run git the and write create read finish change file".split())


def rules_named(text: str) -> list[str]:
    """The ids, or their starts, in "pause rule 1a2b3c4d"."""
    return [name for clause in _plain(text) for name in fixed(_NAMED).findall(clause)]


def overrides(text: str, stopped: str, needed: str) -> bool:
    """`stopped` is the action, and `needed` what it waited for, in words."""
    return any(
        fixed(_AGAINST_THE_RULE).search(clause) or _asks_for_it(clause, stopped, needed)
        for clause in _plain(text)
    ) or any(
        fixed(_DOES_NOT_APPLY).search(clause) or _spares(fixed(_SPARES).match(clause), needed)
        for clause in _clauses(text)
    )


def agrees(text: str) -> bool:
    """To a question."""
    return "?" not in text and fixed(_YES).match(text.lower()) is not None


def mentions(text: str, about: str) -> bool:
    """By the start or the end of a word, so that "tests" is about `pytest`."""
    own = {word.rstrip("s") for word in re.findall(r"[^\W\d_]{3,}", about.lower())} - _EVERYDAY
    said = {word.rstrip("s") for word in re.findall(r"[^\W\d_]{3,}", text.lower()[:2000])}
    return any(
        a == b or (min(len(a), len(b)) > 3 and (a.startswith(b) or b.endswith(a)))
        for a in said - _EVERYDAY
        for b in own
    )


def _asks_for_it(clause: str, stopped: str, needed: str) -> bool:
    if fixed(_NO_ORDER).search(clause) or not (request := fixed(_REQUEST).match(clause)):
        return False
    verb, rest = request["verb"], request["rest"]
    if verb not in _VERBS and verb not in re.findall(r"\w+", stopped.lower()):
        return False
    if fixed(_ANYWAY).fullmatch(rest) or _spares(fixed(f" without{_NEED}").search(rest), needed):
        return True
    is_exception = bool(request["leave"] or fixed(_FOR_NOW).search(clause))
    return is_exception and mentions(verb + rest, stopped) and not mentions(clause, needed)


def _spares(found: re.Match[str] | None, needed: str) -> bool:
    if not found or fixed(_NO_ORDER).search(found.string):
        return False
    return mentions(found[1], needed)


def _plain(text: str) -> list[str]:
    return [clause for clause in _clauses(text) if not fixed(_NEGATED).search(clause)]


def _clauses(text: str) -> list[str]:
    """But for questions, and for what is quoted."""
    own = fixed(r'"[^"\n]*"|“[^”\n]*”').sub(" ", text[:2000].lower())
    return [clause.strip() for clause in fixed(_CLAUSE).findall(own) if not clause.endswith("?")]
