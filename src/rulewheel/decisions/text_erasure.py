"""Taking one text out of every event that holds it."""

import re
from typing import Literal, TypeVar, get_origin

from pydantic import BaseModel

from rulewheel.decisions.quotations import BLANK, texts_in
from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import RuleContent
from rulewheel.events.forget import Forget, Forgotten
from rulewheel.events.inputs import Changes

T = TypeVar("T")

# Valid wherever a name is.
_MARK = "xxx"
# These tie events together, and a short text may be in one by chance.
_REFERENCE = re.compile(r"(.*_)?ids?|digest|into|job|name|commit|base|fingerprint")
# With a piece missing, these would be taken for other code.
_CODE = ("snippet", "diff")
_OF_THE_RULE = ("statement", "check", "scope")


class TextErasure:
    """In any case, and with any space between its words, as a shell or an editor may leave it."""

    def __init__(self, text: str) -> None:
        words = text.split()
        self._folded = re.compile(r"[\s\\]+".join(re.escape(word.casefold()) for word in words))
        self._plain = re.compile(r"[\s\\]+".join(map(re.escape, words)), re.IGNORECASE)

    def is_in(self, text: str) -> bool:
        return self._folded.search(text.casefold()) is not None

    def touches(self, value: object) -> bool:
        return self.without(value) != value

    def erases(self, content: RuleContent) -> bool:
        """Half a statement, a check or a scope would be a rule that nobody approved."""
        return content != BLANK and self._holds([getattr(content, name) for name in _OF_THE_RULE])

    def without(self, value: T) -> T:
        cleaned = self._cleaned(value)
        assert isinstance(cleaned, type(value))
        return cleaned

    def _cleaned(self, value: object) -> object:
        match value:
            case Edit():  # it goes with its correction, but for a reader's words
                return value.model_copy(update={"taught": self._cleaned(value.taught)})
            case Forget() | Forgotten():
                return value
            case RuleContent() if self.erases(value):
                return BLANK
            case RuleContent():
                examples = tuple(one for one in value.examples if not self._holds(one))
                kept = {"examples": examples, "rationale": self._cleaned(value.rationale)}
                return value.model_copy(update=kept)
            case Changes():
                return value.model_copy(update={n: None for n, v in value if self._holds(v)})
            case BaseModel():
                return value.model_copy(update={n: self._field(value, n, v) for n, v in value})
            case dict():
                return {self._cleaned(key): self._cleaned(item) for key, item in value.items()}
            case list() | tuple():
                return type(value)(map(self._cleaned, value))
            case str() if type(value) is str and self.is_in(value):
                marked = self._plain.sub(lambda found: _MARK[: len(found[0])], value)
                return _MARK if self.is_in(marked) else marked
        return value

    def _field(self, model: BaseModel, name: str, value: object) -> object:
        is_fixed = get_origin(type(model).model_fields[name].annotation) is Literal
        if is_fixed or _REFERENCE.fullmatch(name):
            return value
        return None if name in _CODE and self._holds(value) else self._cleaned(value)

    def _holds(self, value: object) -> bool:
        return any(map(self.is_in, texts_in(value)))
