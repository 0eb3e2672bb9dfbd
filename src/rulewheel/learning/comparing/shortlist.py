"""The few rules, among thousands, that are worth trying on something.

Each answer is a set of positions. It may hold too many, and never too few.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from pydantic_core import from_json, to_json

from rulewheel.checks.code.prefilter import Needs, needs_of, vocabulary_of
from rulewheel.checks.kinds.protocol import Check
from rulewheel.domain.corrections import Remark
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import RuleContent
from rulewheel.learning.splitting.spoken_edits import spoken_edits

_REMEMBERED = 32_768


class Postings:
    """Which positions have each key."""

    def __init__(self, keys: Iterable[Iterable[Hashable]]) -> None:
        self._positions: dict[Hashable, list[int]] = defaultdict(list)
        for position, own in enumerate(keys):
            for key in own:
                self._positions[key].append(position)

    def under(self, keys: Iterable[Hashable]) -> set[int]:
        return {position for key in keys for position in self._positions.get(key, ())}


class Shortlist:
    def __init__(self, contents: Sequence[RuleContent]) -> None:
        self._contents = contents

    def flagging(self, text: str) -> set[int]:
        """Those whose check could match in the text."""
        words, folded = vocabulary_of(text), text.casefold()
        return {
            position
            for position in self._by_needed_word.under([b"", *words])
            if any(needs.are_met(words, folded.__contains__) for needs in self._needs[position])
        }

    def flagged_by(self, check: Check) -> set[int]:
        """Those with an example in which the check could match."""
        cues = {cue for needs in _needs_of(check) for cue in needs.rarest() or [""]}
        return {n for cue in cues for n, text in enumerate(self._examples) if cue in text}

    @cached_property
    def _needs(self) -> list[list[Needs]]:
        return [list(_needs_of(content.check)) for content in self._contents]

    @cached_property
    def _by_needed_word(self) -> Postings:
        return Postings([max(n.words, key=len, default=b"") for n in own] for own in self._needs)

    @cached_property
    def _examples(self) -> list[str]:
        return [text_of_examples(content).casefold() for content in self._contents]


def text_of_examples(content: RuleContent) -> str:
    return "\n".join([f"{example.wrong}\n{example.right}" for example in content.examples])


@lru_cache(maxsize=_REMEMBERED)
def stated_in(statement: str) -> Sequence[Edit]:
    """What a rule's statement says, read as a remark."""
    return spoken_edits(Remark(text=statement))


def _needs_of(check: Check) -> Iterator[Needs]:
    """One for each way in which it can match."""
    yield from (_needs_of_rule(to_json(one.rule), one.language) for one in check.syntax_rules)
    yield from (Needs(vocabulary_of(" ".join(texts))) for texts in check.needed_texts)


@lru_cache(maxsize=_REMEMBERED)
def _needs_of_rule(rule: bytes, language: str) -> Needs:
    return needs_of(from_json(rule), language)
