"""The stored corrections in which something was redacted, found by their original words."""

import re
from collections import Counter, defaultdict

from rulewheel.domain.corrections import Correction
from rulewheel.events.envelope import Topic
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel.text.redaction import REDACTED
from rulewheel.text.redaction.masks import is_masked_copy
from rulewheel_projections.sql.state.project import Project


class MaskedCorrections:
    """A row's id comes from its redacted content, and another release redacted other things."""

    def __init__(self, state: Project) -> None:
        events = state.journal.events(Topic.CORRECTIONS, containing=REDACTED)
        found = (event.data for event in events)
        stored = {one.content_hash: one for one in found if isinstance(one, CorrectionCaptured)}
        words = {hash_: _words(one) for hash_, one in stored.items()}
        counts = Counter(word for own in words.values() for word in own)
        # By its rarest word, so that a row is compared with few of them.
        self._by_word: dict[str, list[tuple[str, object]]] = defaultdict(list)
        for hash_, own in words.items():
            self._by_word[min(own, key=counts.__getitem__)].append((hash_, stored[hash_].substance))

    def hashes_of(self, original: Correction) -> list[str]:
        """The content hashes of those that may be copies of it, the least redacted first."""
        words = self._by_word.keys() & _words(original) if self._by_word else ()
        copies = {
            hash_: str(copy)
            for word in words
            for hash_, copy in self._by_word[word]
            if is_masked_copy(copy, original.substance)
        }
        return sorted(copies, key=lambda h: (copies[h].count(REDACTED), -len(copies[h]), h))


def _words(correction: Correction) -> set[str]:
    """Never none: the name of its form is one."""
    text = " ".join(str(value) for _, value in correction.content if value)
    return {word for word in re.findall(r"\S+", text) if REDACTED not in word}
