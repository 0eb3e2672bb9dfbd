"""Finding many phrases at once by looking words up. Compiling them would be too slow for a hook.

A phrase is a row of slots. A slot lists words between `|`. `*` skips up to three words of the
clause, `!` before a slot refuses its words, and a name in capitals stands for a class of words.
"""

from collections.abc import Iterator, Mapping, Sequence

_LONGEST_GAP = 3
_BOUNDS = ("^", "$", "?")


class Phrases:
    def __init__(self, named: Mapping[str, str], classes: Mapping[str, str]) -> None:
        """`named` holds each name's phrases, with `;` between them."""
        self._classes: dict[str, list[str]] = {}
        for name, words in classes.items():
            for word in words.split():
                self._classes.setdefault(word, []).append(name)
        self._by_first: dict[str, list[tuple[str, list[str]]]] = {}
        for name, phrases in named.items():
            for phrase in phrases.split(";"):
                first, *rest = phrase.split()
                for word in first.split("|"):
                    self._by_first.setdefault(word, []).append((name, rest))

    def readings(self, word: str) -> list[str]:
        """The word, and its classes."""
        readings = [word, *self._classes.get(word, ())]
        if len(word) > 4 and word.endswith(("ed", "ing")) and not word.endswith(("eed", "thing")):
            readings.append("PAST" if word[-1] == "d" else "DOING")
        return readings

    def found_in(self, words: Sequence[str]) -> Iterator[tuple[str, int]]:
        """Each name, with where its phrase begins."""
        row = [self.readings(word) for word in words]
        for position, readings in enumerate(row):
            for reading in readings:
                for name, rest in self._by_first.get(reading, ()):
                    if _fills(rest, row, position + 1):
                        yield name, position


def _fills(slots: list[str], row: list[list[str]], position: int) -> bool:
    for number, slot in enumerate(slots):
        if position >= len(row):
            return False
        if slot == "*":
            for start in range(position, min(position + _LONGEST_GAP + 1, len(row))):
                if _fills(slots[number + 1 :], row, start):
                    return True
                if row[start][0] in _BOUNDS:
                    break
            return False
        wanted = slot.lstrip("!").split("|")
        if any(reading in wanted for reading in row[position]) == (slot[0] == "!"):
            return False
        position += 1
    return True
