"""Sentences that plainly state how things are to be done from now on."""

from rulewheel.language.known_programs import names_a_program
from rulewheel.language.word_roles import Parsed
from rulewheel.language.words import is_unspaced

_NEVER = (
    *("never", "don't ever", "do not ever", "nie", "niemals", "nunca", "jamais", "никогда не"),
    *("永远不要", "禁止", "は禁止"),
)
_RULE_OPENINGS = (
    *("as a rule", "by default", "from now on", "going forward", "in future", "in the future"),
    *("ab jetzt", "künftig", "a partir de ahora", "désormais", "впредь", "以后", "今後"),
)
_ALWAYS = frozenset("always immer siempre toujours всегда 始终 一律 常に 必ず".split())
# After "always" or "never", these report what happens, and ask for nothing.
_REPORTING = frozenset(
    """
    mind mine is was has had been seen saw heard got said thought knew told meant fails crashes
    happens returns shows works gets says seems ends loads finishes comes goes
    get have see hit end might may will noch wieder ist es hay falla sale da me pasa
    est échoue падает возвращает ошибка
    """.split()
)
# These ask something of the product, not of the agent.
_SPECIFYING = frozenset("display hide highlight redirect render scroll show visible".split())
_WE = ("we", "wir", "nous", "мы", "我们")
_LONGEST = 36


def may_be_a_rule(sentence: Parsed) -> bool:
    """No question is, nor what is said for once, nor a story."""
    parts = set(sentence.parts)
    return not parts & set("?T") and bool(parts & set("tq")) and len(sentence.parts) <= _LONGEST


def states_a_rule(sentence: Parsed) -> bool:
    """As "Always run ruff before you commit" does, and "it always crashes" does not."""
    parts = sentence.parts
    words = [word.lower() for word in sentence.words]
    for position, word in enumerate(words):
        if (word in _NEVER or word in _ALWAYS) and _instructs(sentence, words, position):
            return True
        opens = word.startswith(_RULE_OPENINGS) and parts[position] == "A"
        if opens and _is_an_order(word, parts[:position], parts[position + 1 :]):
            return True
    return _bans_a_program(sentence)


def _instructs(sentence: Parsed, words: list[str], position: int) -> bool:
    """Of the "always" or "never" at this position."""
    lead = sentence.parts[:position].rpartition(",")[2].lstrip("nAj")
    if lead == "w" and words[position - 1] in _WE:
        lead = ""
    rest, verb = sentence.parts[position + 1 :], "".join(words[position + 1 : position + 2])
    if verb in _REPORTING or verb in _SPECIFYING or set("di") & set(lead + rest[:2]):
        return False
    if words[position] in ("always", "never") or words[position].endswith(" ever"):
        past = verb.endswith("ed") and verb not in ("embed", "exceed", "feed", "proceed", "seed")
        third_person = verb.endswith("s") and not verb.endswith(("ss", "us"))
        return not (lead or past or third_person) and rest[:1] in ("t", "U", "P", "R")
    if is_unspaced(words[position]):
        return True
    # German and French put the verb first.
    return rest[:1] not in ("", ",", "N") and lead in ("", "U", "t")


def _is_an_order(opening: str, before: str, after: str) -> bool:
    """A plan or a fact is none: "in the future we may add teams", "by default it is off"."""
    first = after.lstrip(",")[:1]
    if opening in ("by default", "in the future", "in future", "以后"):
        return not before.strip("n,") and first in ("N", "U", "P", "A")
    if before.strip("n,"):
        return before.lstrip("n,w")[:1] in ("N", "U", "P", "t") and not after.strip(",")
    return first not in ("", "a", "d", "i")


def _bans_a_program(sentence: Parsed) -> bool:
    bare = sentence.parts.replace("D", "NU").strip("n,").lstrip("wA").rstrip("Ah")
    if bare not in ("NUt", "NUq"):
        return False
    position = max(sentence.parts.rfind("t"), sentence.parts.rfind("q"))
    is_running = "run" in (word.lower() for word in sentence.words)  # said of this moment
    return names_a_program(sentence.words[position].strip('`"')) and not is_running
