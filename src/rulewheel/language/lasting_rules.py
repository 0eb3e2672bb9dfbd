"""Sentences that plainly state how things are to be done from now on."""

import re

from rulewheel.language.words import Sentence

_MOST_SENTENCES, _MOST_WORDS = 8, 40
# The patterns are compiled only for a sentence with one of these.
_CUES = (
    *"always ever now forward remember possible immer nie siempre nunca toujours jamais".split(),
    *"всегда никогда 永远 始终 一律 必ず 常に".split(),
)
_LEAD = r"(?:(?:ok|no|and|also|please|i think|we|you(?= should| must)|should|must) )*"
# After "always" or "never", these report what happens, or ask something of the product.
_NO_ORDER = r"(?:mind|seen|been|got|gets?|had|show|display|hide|\w+[^e]ed|\w+[^su]s)\b"
_RULE = (
    rf"(?i)(?:^|, ){_LEAD}(?P<rule>(?:always|never|don['’]t ever|do not ever) (?!{_NO_ORDER})\w.*"
    r"|(?:from now on|going forward),? \w.*"
    r"|(?:use|write|keep|run) .* (?:from now on|going forward|wherever (?:\w+ can|possible)).*)"
    r"|^(?:please )?remember (?:that|to) (?P<note>.{12,})"
    r"|^(?:\w+ )?(?:immer(?! noch| wieder)|niemals|nie|siempre|nunca|toujours|jamais) \S+ \S.*"
    r"|^(?:всегда|никогда не) .*|.*(?:永远不要|始终|一律|必ず|常に).*"
)
_CONDITIONS = ("after ", "before ", "for ", "if ", "in ", "on ", "when", "while ", "with ")


def rules_in(said: list[Sentence]) -> list[str]:
    """Each without the words that led up to it, unless they are its condition."""
    rules = []
    for sentence in said if len(said) <= _MOST_SENTENCES else ():
        text, lowered = sentence.text, sentence.text.lower()
        is_short = len(sentence.tokens) <= _MOST_WORDS and sentence.tokens[-1] != "?"
        if is_short and any(cue in lowered for cue in _CUES) and (found := re.search(_RULE, text)):
            own = None if lowered.startswith(_CONDITIONS) else found["rule"] or found["note"]
            rules.append(own or text)
    return rules
