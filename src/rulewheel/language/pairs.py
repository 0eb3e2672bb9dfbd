"""The pair in "use X instead of Y" and its kin, and whether it is meant to last."""

import re
from collections.abc import Iterator, Sequence

from rulewheel.language import pair_shapes
from rulewheel.language.known_programs import (
    UNMISTAKABLE_PROGRAMS,
    names_a_program,
    rival_in,
    sole_program,
)
from rulewheel.language.word_roles import Parsed

_LONGEST_SENTENCE = 40
_TASKS = ("add", "build", "create", "generate", "implement", "make", "write")

# What a screen or a document is made of. A choice among these is about the thing in hand.
_EVERYDAY = frozenset(
    """
    black blue gray green grey orange pink purple red white yellow dark light bold italic left right
    top bottom first second third last next previous new old other same big bigger small smaller
    button buttons card cards checkbox color colour column dialog dropdown font icon icons image
    label link list logo menu modal page row sidebar tab table text title toast toggle tooltip
    option version port file folder branch line step now later yes good bad sure really quite
    main master all both everything something nothing anything me us mine yours is are was were be
    """.split()
)


class Pair:
    def __init__(self, old: str, new: str, standing: bool) -> None:
        self.old = old
        self.new = new
        self.standing = standing


def pairs_in(sentences: Sequence[Parsed], last_command: str | None = None) -> list[Pair]:
    """`last_command` supplies what is to be dropped, where the person names only the cure."""
    # Beside a task, or among much else, a choice of words is a detail of that task.
    is_task = any(word.lower() in _TASKS for one in sentences for word in one.words[:1])
    alone = len(sentences) <= 2 and not is_task
    pairs: dict[tuple[str, str], Pair] = {}
    for sentence in _joined(sentences):
        if "?" not in sentence.parts and len(sentence.parts) <= _LONGEST_SENTENCE:
            for pair in [*_stated(sentence, alone)] or _completed(sentence, last_command):
                pairs.setdefault((pair.old, pair.new), pair)
    return list(pairs.values())


def _joined(sentences: Sequence[Parsed]) -> Iterator[Parsed]:
    """A pair may span two sentences: "Don't use pip. Use uv."."""
    rest = list(sentences)
    while rest:
        one = rest.pop(0)
        if rest and _completes(one.parts, rest[0].parts):
            other = rest.pop(0)
            one = Parsed(f"{one.parts},{other.parts}", [*one.words, ",", *other.words])
        yield one


def _completes(first: str, second: str) -> bool:
    first, second = (parts.lstrip("n,wAE").replace("D", "NU") for parts in (first, second))
    if first.startswith("NU"):
        return second[:1] in ("U", "P") and "N" not in second and "I" not in second
    return first[:1] == "U" and "N" not in first and "I" not in first and second[:1] == "N"


def _stated(sentence: Parsed, alone: bool) -> Iterator[Pair]:
    parts = sentence.parts
    for needed, pattern in pair_shapes.PAIRS:
        if not any(letter in parts for letter in needed) or not _may_hold_a_pair(parts):
            continue
        for found in re.finditer(pattern, parts):
            old, new = _term(sentence, found, "old"), _term(sentence, found, "new")
            if old and new and old != new and _is_a_choice(found, old, new):
                yield Pair(old, new, _lasts(found, old, new, alone))
                parts = parts[: found.start()] + "," * len(found[0]) + parts[found.end() :]


def _may_hold_a_pair(parts: str) -> bool:
    return len(parts) < 12 or any(letter in parts for letter in "UPDRJXB")


def _term(sentence: Parsed, found: re.Match[str], side: str) -> str:
    start, end = found.span(side)
    term = " ".join(sentence.words[start + found[side].startswith("a") : end]).strip('`"').strip()
    return term.lower() if term.lower() in UNMISTAKABLE_PROGRAMS else term


def _is_a_choice(found: re.Match[str], old: str, new: str) -> bool:
    if set("UPDVX") & set(found[0]) or (names_a_program(old) and names_a_program(new)):
        return True
    if "R" in found[0]:  # most often a task
        return "A" in found.string
    # Without a verb, "tests not passing" has the shape of "pnpm, not npm".
    if found[0].lstrip("n,").startswith(("N", "i")) and "B" not in found[0]:
        return False  # "not bad, thanks", "it's late, not early"
    marked = any(letter in found[0].strip("n,") for letter in ",IJ")
    return marked and len(found["old"]) == len(found["new"]) == 1 and _are_terms(found, old, new)


def _are_terms(found: re.Match[str], old: str, new: str) -> bool:
    """As opposed to descriptions and values, such as "the red one" and "8080"."""
    return all(
        found[side] in ("q", "t", "tt", "ttt")
        and term[:1] not in "#0123456789"
        and (found[side] == "q" or _EVERYDAY.isdisjoint(term.lower().split()))
        for side, term in (("old", old), ("new", new))
    )


def _lasts(found: re.Match[str], old: str, new: str, alone: bool) -> bool:
    """Saying so settles it. Else programs last, and other names only where nothing narrows them."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    qualifier = after.partition(",")[0].partition("r")[0]
    around = before + found[0] + qualifier
    if "T" in found.string or "d" in qualifier:
        return False
    if "A" in around or "P" in found[0]:
        is_scoped = bool(set("jW") & set(qualifier))
        return not is_scoped or names_a_program(old)
    if "R" in around:  # an order to change what is there
        return False
    if names_a_program(old) and names_a_program(new):
        return not before.strip("n,wUh") or before[-1] in ",j"
    plain = not before.strip("n,wN") and not qualifier.strip("EU") and "h" not in around
    ours = before.endswith("w") or found[0].startswith("w")
    return plain and (alone or ours) and _are_terms(found, old, new)


def _completed(sentence: Parsed, last_command: str | None) -> list[Pair]:
    parts = sentence.parts
    if not last_command or not ("U" in parts or "V" in parts):
        return []
    found = re.search(pair_shapes.HALF_IN_JAPANESE if "V" in parts else pair_shapes.HALF, parts)
    if found is None or not (new := _term(sentence, found, "new")):
        return []
    if rival := rival_in(last_command, new):
        return [Pair(rival, new, "T" not in parts)]
    is_a_command = names_a_program(new) or new.startswith("./")
    old = sole_program(last_command) if is_a_command and set("EIN") & set(parts) else None
    return [Pair(old, new, "A" in parts)] if old and not new.startswith(old) else []
