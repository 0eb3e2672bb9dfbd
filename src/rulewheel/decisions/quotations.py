"""Where forgotten corrections are quoted, and the same values without the quotations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.events.inputs import Changes

T = TypeVar("T")
NOTHING = "Forgotten."
BLANK = RuleContent(statement=NOTHING, check=Guidance("its words were forgotten"))

# Chinese and Japanese have no spaces, so there any two characters in a row count as a word.
_UNSPACED = r"\u3040-\u9fff"
_WORD = re.compile(rf"[^\W_{_UNSPACED}]{{2,}}")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
# Fields of free text beside a rule's content.
_NOTES = ("reason", "summary", "details", "error")
# Fields that say what a value is, and that nobody wrote.
_TAGS = ("form", "kind", "language", "within")
# A shorter line, such as `else:`, says nothing of where it came from.
_SHORTEST_LINE = 8
# The drafter's own wording and the checks' own terms, which are no sign of a quotation.
_STOCK = frozenset(
    """
    add an and as at be before being call check code command correct do example finish for from
    guidance in instead is it keeps leave missed must no not of on or out pass rather replace than
    that the this to use when with write you
    """.split()
)


@dataclass(frozen=True)
class Quotes:
    """`words` and `examples` are those that none of the remaining evidence has."""

    words: frozenset[str]
    examples: frozenset[Example]
    lines: frozenset[str]

    @classmethod
    def of(cls, forgotten: Iterable[Edit], said: Iterable[str], remaining: Iterable[Edit]) -> Self:
        """`said` are the whole prompts that some of the forgotten edits were taken from."""
        forgotten, remaining = list(forgotten), list(remaining)
        gone, left = _examples(forgotten), _examples(remaining)
        said, kept = [*said, *_taught(forgotten)], [*_sides(left), *_taught(remaining)]
        lines = {line.strip() for side in _sides(gone) for line in side.splitlines()}
        return cls(
            frozenset(_words([*_sides(gone), *said]) - _words(kept) - _STOCK),
            frozenset(gone - left),
            frozenset(line for line in lines if len(line) >= _SHORTEST_LINE),
        )

    def in_code(self, code: str) -> bool:
        return any(line in code for line in self.lines)

    def erases(self, content: RuleContent) -> bool:
        """Half a statement or half a check would be a rule that nobody approved."""
        check = content.check if content.check.runs else None
        return content != BLANK and self._quoted([content.statement, check])

    def without(self, value: T) -> T:
        """A rule's content, or anything that holds one, with the reasons given beside it."""
        cleaned: object = value
        if isinstance(value, RuleContent):
            cleaned = self._content(value)
        elif isinstance(value, Changes):
            cleaned = value.model_copy(update={n: None for n, v in value if self._quoted(v)})
        elif isinstance(value, BaseModel):
            cleaned = value.model_copy(update={n: self._field(n, v) for n, v in value})
        elif isinstance(value, tuple):
            cleaned = tuple(map(self.without, value))
        assert isinstance(cleaned, type(value))
        return cleaned

    def _field(self, name: str, value: object) -> object:
        if name in _NOTES and self._quoted(value):
            return NOTHING if isinstance(value, str) else {}
        return self.without(value)

    def _content(self, content: RuleContent) -> RuleContent:
        if self.erases(content):
            return BLANK
        examples = tuple(
            one
            for one in content.examples
            if one not in self.examples and not self._quoted([one.wrong, one.right])
        )
        rationale = "" if self._quoted(content.rationale) else content.rationale
        return content.model_copy(update={"examples": examples, "rationale": rationale})

    def _quoted(self, value: object) -> bool:
        return not self.words.isdisjoint(_words(texts_in(value)))


def texts_in(value: object) -> Iterator[str]:
    """Every text that it holds, at any depth."""
    return _texts(to_jsonable_python(value))


def _examples(edits: Iterable[Edit]) -> set[Example]:
    return {Example(path=edit.path, wrong=edit.wrong, right=edit.right) for edit in edits}


def _taught(edits: Iterable[Edit]) -> Iterator[str]:
    """A reader may have put a remark in quite other words."""
    return texts_in([edit.taught for edit in edits if edit.taught])


def _sides(examples: Iterable[Example]) -> list[str]:
    return [side for example in examples for side in (example.wrong, example.right)]


def _words(texts: Iterable[str]) -> set[str]:
    text = "\n".join(texts).casefold()
    return {*_WORD.findall(text), *_PAIR.findall(text)}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([item for key, item in value.items() if key not in _TAGS])
    elif isinstance(value, list):
        for item in value:
            yield from _texts(item)
