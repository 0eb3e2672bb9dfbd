"""What search knows of a rule, a proposal or a correction, and how it is asked."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Protocol

from rulewheel.domain.edits import Edit
from rulewheel.domain.rules import RuleContent
from rulewheel.syntax.languages import language_of

# They enclose the matched words in a highlight. Documents never hold them.
MARK, UNMARK = "\x02", "\x03"
_LONGEST_TEXT = 4000
_MOST_TERMS = 16


class Kind(StrEnum):
    RULE = "rule"
    PROPOSAL = "proposal"
    CORRECTION = "correction"


@dataclass(frozen=True)
class Document:
    """`status` is a rule's maturity, a proposal's status or a correction's class."""

    kind: Kind
    id: str
    title: str
    text: str
    status: str
    severity: str | None = None
    language: str | None = None
    repo: str | None = None


@dataclass(frozen=True)
class Query:
    """Every word must occur, whole or as the start of a word. The text has no syntax."""

    text: str
    kind: Kind | None = Kind.RULE
    status: str | None = None
    severity: str | None = None
    language: str | None = None
    repo: str | None = None
    limit: int = 20

    @property
    def terms(self) -> list[str]:
        return re.findall(r"[^\W_]+", self.text.lower())[:_MOST_TERMS]

    @property
    def filters(self) -> dict[str, str]:
        names = ("kind", "status", "severity", "language", "repo")
        return {name: str(value) for name in names if (value := getattr(self, name))}


@dataclass(frozen=True)
class Found:
    document: Document
    highlight: str

    @property
    def summary(self) -> str:
        """The title, and the matching line where that is elsewhere."""
        in_title = self.highlight.replace(MARK, "").replace(UNMARK, "") == self.document.title
        return self.highlight if in_title else f"{self.document.title} ({self.highlight})"

    def as_json(self) -> dict[str, object]:
        """`highlight` is a list of pieces, so that no client has to parse markup."""
        pieces = re.split(f"[{MARK}{UNMARK}]", self.highlight)
        highlight = [{"text": text, "match": n % 2 == 1} for n, text in enumerate(pieces) if text]
        fields = asdict(self.document) | {"statement": self.document.title, "highlight": highlight}
        return {name: value for name, value in fields.items() if name not in ("text", "title")}


class Search(Protocol):
    def find(self, project: str, query: Query) -> list[Found]:
        """The best match first."""


def correction_document(id_: str, edits: Sequence[Edit], status: str, repo: str | None) -> Document:
    path = edits[0].path if edits else None
    text = "\n".join(side for edit in edits for side in (edit.wrong, edit.right) if side)
    title = path or (edits[0].gist if edits else id_)
    language = language_of(path or "")
    return Document(Kind.CORRECTION, id_, _plain(title), _plain(text), status, None, language, repo)


def searched_text(content: RuleContent) -> str:
    """Beside the statement. A check on conduct has no examples to show what it is about."""
    examples = (side for example in content.examples for side in (example.wrong, example.right))
    explained = [content.check.explanation()] if content.check.watches_conduct else []
    return "\n".join([content.rationale, *examples, *explained, *content.scope])


def content_document(kind: Kind, id_: str, content: RuleContent, status: str) -> Document:
    text, rules = searched_text(content), content.check.syntax_rules
    language = rules[0].language if rules else None
    title, severity = _plain(content.statement), content.severity.value
    return Document(kind, id_, title, _plain(text), str(status), severity, language)


def _plain(text: str) -> str:
    return re.sub(r"[\x00-\x08]", " ", text[:_LONGEST_TEXT])
