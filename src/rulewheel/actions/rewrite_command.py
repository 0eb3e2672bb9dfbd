"""Rewriting a shell command by pairs of old and new words."""

from collections.abc import Sequence
from enum import Enum, auto

from rulewheel.actions.command_equivalence import Swap
from rulewheel.actions.command_match import fitted, matches, swap_at, words_of
from rulewheel.actions.wrappers import Head, heads_of
from rulewheel.syntax.shell import Word, parse_script

Pair = tuple[str, str]


class Rewrite:
    """The numbers are indices of pairs.

    `applied` are in order of use. `overruled` would have closed a cycle. `withheld` matched, but
    their new side is not one simple command, and would regroup what stands around it. `parsed` is
    false for a command that could have matched, and that no shell would run.
    `unsure` matched too, but the command might do something else with their new side.
    """

    def __init__(self, text: str, parsed: bool = True) -> None:
        self.text = text
        self.parsed = parsed
        self.applied: tuple[int, ...] = ()
        self.overruled: tuple[int, ...] = ()
        self.withheld: tuple[int, ...] = ()
        self.unsure: tuple[int, ...] = ()


class Swaps(Enum):
    """Which are made. Only the `SAFE` ones may be run unseen."""

    SAFE = auto()
    SUGGESTED = auto()  # also those that need other arguments, where these are known
    LITERAL = auto()


def rewrite(command: str, pairs: Sequence[Pair], swaps: Swaps = Swaps.SAFE) -> Rewrite:
    """Give the pairs oldest first. A command that does not parse comes back as it is."""
    return Rewriter(pairs, swaps).rewrite(command)


class Rewriter:
    """The leftmost match wins, then the longest, then the newest. Chains are followed."""

    def __init__(self, pairs: Sequence[Pair], swaps: Swaps = Swaps.SAFE) -> None:
        self._swaps = swaps
        self._pairs = pairs
        self._by_first_word: dict[str, list[int]] = {}
        for index, (old, _) in enumerate(pairs):
            self._by_first_word.setdefault(_first_word(old), []).append(index)

    def rewrite(self, command: str) -> Rewrite:
        if not any(word in command for word in self._by_first_word):
            return Rewrite(command)
        if not (script := parse_script(command)).sound:
            return Rewrite(command, parsed=False)
        result = Rewrite(command)
        edits = [
            e for words in script.commands for e in _edits(words, self._settled(words, result))
        ]
        text = _edited(command, edits)
        if text == command or parse_script(text).sound:
            result.text = text
        else:  # as when the new words hold a backquote, and land between two
            result.applied, result.withheld = (), _joined(result.withheld, result.applied)
        return result

    def _settled(self, command: list[Word], result: Rewrite) -> list[Word]:
        words, used, dropped = command, [], self._overruled(command)
        while (step := self._next(words, dropped)) and step[1] not in used:
            head, index = step
            old, new = map(words_of, self._pairs[index])
            if old == new:  # an exception to a shorter pair
                break
            if not new:
                result.withheld = _joined(result.withheld, [index])
                break
            swap = Swap(new) if self._swaps is Swaps.LITERAL else swap_at(words, head, old, new)
            if swap.head:
                words = _replaced(words, head.place, len(old), fitted(swap.head, head))
            elif swap.suggestion and self._swaps is Swaps.SUGGESTED:
                words = _replaced(words, head.place, len(words) - head.place, swap.suggestion)
            else:
                result.unsure = _joined(result.unsure, [index])
                break
            used.append(index)
        result.applied = _joined(result.applied, used)
        result.overruled = _joined(result.overruled, dropped)
        return words

    def _overruled(self, command: list[Word]) -> list[int]:
        """Where the chain comes back to a pair, the oldest in that cycle gives way."""
        words = command
        used: list[int] = []
        dropped: list[int] = []
        while step := self._next(words, dropped):
            head, index = step
            old, new = map(words_of, self._pairs[index])
            if old == new or not new:
                break
            if index in used:
                dropped.append(min(used[used.index(index) :]))
                words, used = command, []
            else:
                words = _replaced(words, head.place, len(old), fitted(new, head))
                used.append(index)
        return dropped

    def _next(self, words: list[Word], dropped: list[int]) -> tuple[Head, int] | None:
        for head in heads_of([word.text for word in words]):
            candidates = self._by_first_word.get(_first_word(words[head.place].text), ())
            # Of pairs with the same old side only the newest counts, even once it is dropped.
            newest = {words_of(self._pairs[index][0]): index for index in candidates}
            for old, index in sorted(newest.items(), key=lambda item: -len(item[0])):
                new = words_of(self._pairs[index][1])
                if index not in dropped and matches(words, head, old, new):
                    return head, index
        return None


def _replaced(words: list[Word], place: int, count: int, new: Sequence[str]) -> list[Word]:
    """Each new word has the span of all that they replace."""
    first, last = words[place], words[place + count - 1]
    put = [Word(text, first.start, last.end) for text in new]
    put[0].adjacent = first.adjacent
    return words[:place] + put + words[place + count :]


def _first_word(text: str) -> str:
    return "".join(text.split(maxsplit=1)[:1])


def _edits(before: list[Word], after: list[Word]) -> list[Word]:
    joined: list[Word] = []
    for word in after:
        if joined and word.start < (last := joined[-1]).end:
            joined[-1] = Word(f"{last.text} {word.text}", last.start, max(last.end, word.end))
        else:
            joined.append(word)
    kept = set(before)
    return [word for word in joined if word not in kept]


def _edited(text: str, edits: list[Word]) -> str:
    pieces, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.start >= done:  # else it is in a substitution that was itself replaced
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join(pieces) + text[done:]


def _joined(indices: Sequence[int], more: Sequence[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys((*indices, *more)))
