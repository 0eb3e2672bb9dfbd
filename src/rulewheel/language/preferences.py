"""The preferences that a text states: its pairs, and its sentences that lay down a rule."""

from rulewheel.language.conventions import noted_in, states_a_convention
from rulewheel.language.lasting_rules import may_be_a_rule, states_a_rule
from rulewheel.language.pairs import Pair, pairs_in
from rulewheel.language.word_roles import Parsed, parse
from rulewheel.language.words import Sentence, sentences

# In a longer prompt, a preference is a detail of the task.
_MOST_SENTENCES = 8
_MOST_BESIDE_A_PAIR = 4
_CONDITIONS = ("after ", "before ", "for ", "if ", "in ", "on ", "when", "while ", "with ")
_PURPOSES = (
    *(" so that ", " in order to "),
    *(f" so {who} {verb}" for who in ("we", "i", "it") for verb in ("can", "do", "won")),
)
_WISHES = ("i want to ", "i need to ", "i'd like to ", "i would like to ")


class Preferences:
    def __init__(self, pairs: list[Pair], rules: list[str]) -> None:
        self.pairs = pairs
        self.rules = rules

    @property
    def standing(self) -> bool:
        return bool(self.rules) or any(pair.standing for pair in self.pairs)


def preferences_in(said: list[Sentence], last_command: str | None = None) -> Preferences:
    if len(said) > _MOST_SENTENCES:
        return Preferences([], [])
    # After the first line, `#` begins a heading or a comment in code.
    said = said[:1] + [sentence for sentence in said[1:] if not sentence.text.startswith("#")]
    notes = [noted_in(sentence, alone=len(said) == 1) for sentence in said]
    said = [note or sentence for sentence, note in zip(said, notes, strict=True)]
    parsed = [parse(sentence) for sentence in said]
    pairs = pairs_in(parsed, last_command) if len(said) <= _MOST_BESIDE_A_PAIR else []
    paired = {term.lower() for pair in pairs if pair.standing for term in (pair.old, pair.new)}
    rules = [
        sentence.text if note else _from_its_rule(sentence.text)
        for sentence, grammar, note in zip(said, parsed, notes, strict=True)
        if may_be_a_rule(grammar)
        and (note or (_lays_down(sentence, grammar) and not _is_a_task(sentence.text)))
        and not any(term in sentence.text.lower() for term in paired)
    ]
    return Preferences(pairs, rules)


def _lays_down(sentence: Sentence, grammar: Parsed) -> bool:
    return states_a_rule(grammar) or states_a_convention(sentence)


def _holds_a_rule(text: str) -> bool:
    return any(_lays_down(part, parse(part)) for part in sentences(text))


def _is_a_task(text: str) -> bool:
    """Only its purpose lasts, as in "add a test so that we notice this from now on"."""
    said = text.lower()
    if said.startswith(_WISHES) and ", " not in said and " sure " not in said:
        return True
    purpose = min((said.find(mark) for mark in _PURPOSES if mark in said), default=0)
    return purpose > 0 and not _holds_a_rule(text[:purpose])


def _from_its_rule(text: str) -> str:
    """Without the request that leads up to it, as in "drop that, we never commit logs"."""
    clauses = text.split(", ")
    for number, clause in enumerate(clauses):
        if clause.lower().startswith(_CONDITIONS) or _holds_a_rule(clause):
            return ", ".join(clauses[number:])
    return text
