"""What a generated file says, whichever formatter has been over it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import yaml

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_ROW = re.compile(r"(?=\| rule )")
_BORDER = re.compile(r"\|(?:[ :-]+\|)+")
# Formatters swap the two marks of emphasis, and disagree on where one opens.
_EMPHASIS = re.compile(r"\*+|(?<!\w)_+|_++(?!\w)")
# Chinese and Japanese may be wrapped between any two letters.
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
_WRAPPED = re.compile(f"(?<=[{_WIDE}]) | (?=[{_WIDE}])")


def markdown_lines(text: str) -> Iterator[str]:
    """One for each paragraph, item, heading and row, and for each line of code or HTML."""
    lead = ""
    for token in _markdown().parse(text):
        if token.type in ("list_item_open", "heading_open"):
            lead = "- " if token.type == "list_item_open" else f"{token.markup} "
        elif token.type == "inline":
            words = " ".join("".join(map(_words, token.children or ())).split())
            for row in _ROW.split(words) if words.startswith("|") else [words]:
                yield lead + _WRAPPED.sub("", _BORDER.sub("|", row).strip())
            lead = ""
        else:
            yield from plain_lines(token.content)


def yaml_lines(text: str) -> Iterator[str]:
    """Its comments too. What is not YAML stands as it is."""
    try:
        documents = list(yaml.safe_load_all(text))
        values = yaml.safe_dump_all(documents, allow_unicode=True, width=2**20) if documents else ""
    except (yaml.YAMLError, ValueError, RecursionError):
        return plain_lines(text)
    return iter([*plain_lines("\n".join(re.findall(r"(?m)^#.*", text))), *values.splitlines()])


def plain_lines(text: str) -> Iterator[str]:
    return (" ".join(line.split()) for line in text.splitlines())


@cache
def _markdown() -> "MarkdownIt":
    """Without tables, as some formatters wrap one like a paragraph. Each row names a rule."""
    from markdown_it import MarkdownIt  # slow to load

    return MarkdownIt("commonmark")


def _words(token: "Token") -> str:
    if token.type == "code_inline":
        return f"`{token.content.strip()}`"
    if token.type in ("softbreak", "hardbreak"):
        return " "
    address = token.attrs.get("href") or token.attrs.get("src")
    return f"({address}) " * bool(address) + _EMPHASIS.sub("", token.content)
