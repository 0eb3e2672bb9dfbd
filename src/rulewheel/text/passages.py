"""Cutting Markdown into passages that each stand alone: list items, paragraphs and table rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from rulewheel.ids import content_id

_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|^[ \t]*</?[\w-]+[^<>\n]*>[ \t]*$", re.S | re.M)
_CODE_SPAN = re.compile(r"(?<!`)(`++).+?(?<!`)\1(?!`)", re.S)
_IMPORT = re.compile(r"(?<![^\s(*])@((?:\\ |[^\s*)])+)")
_LINK = re.compile(r"!?\[[^][]*\](?:\([^()]*\)|\[[^][]*\])|\(?<?https?://\S+|(?<!\S)@\S+")
_LABEL = re.compile(r".*[:\uff1a][*_]*|(\*\*|__)[^*.!]+\1", re.S)
_SENTENCE_END = re.compile(r"[.!\u3002][*_]*\s")
_BRANCH = re.compile(r"^[\s│|]*(?:[├└]|[|`+]--)", re.M)
_WARNING = re.compile(r"\b(?:never|not|don.?ts?|avoid|must|always)\b", re.I)
_WORDS_OF_A_TITLE = 3


@dataclass(frozen=True)
class Passage:
    """`under` holds the headings and lead-ins above it, the outermost first."""

    text: str
    line: int
    under: tuple[str, ...]

    @property
    def words(self) -> tuple[str, ...]:
        """With what above it can turn its meaning: a lead-in, or a heading such as "Never"."""
        turning = (one for one in self.under if _LABEL.fullmatch(one) or _WARNING.search(one))
        return tuple(" ".join((*turning, self.text)).split())


def directive_id(path: str, passage: Passage) -> str:
    """Not from its line, so that it may move, or be wrapped anew."""
    return content_id("directive", path, passage.words)


class Document:
    def __init__(self, text: str) -> None:
        # Inline markup stays as it was written. Without HTML, a list within tags is still a list.
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
        text = _without_markup(dedent(re.sub(r"\r\n?", "\n", text)))
        self._lines = text.split("\n")
        self._root = Node(parser.parse(text))

    def passages(self) -> list[Passage]:
        found = self._in_blocks(self._root.children, ())
        return [one for one in found if re.search(r"[^\W\d_]", _LINK.sub("", one.text))]

    def imports(self) -> list[str]:
        """Whatever follows an `@` outside code. Not each is a file."""
        prose = (_CODE_SPAN.sub("", n.content) for n in self._root.walk() if n.type == "inline")
        names = (name for text in prose for name in _IMPORT.findall(text))
        return [name.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?") for name in names]

    def _in_blocks(self, blocks: Sequence[Node], above: tuple[str, ...]) -> Iterator[Passage]:
        headings: dict[str, str] = {}
        lead_in: tuple[str, ...] = ()
        groups = _with_their_code(blocks)
        for group, following in zip(groups, [*(g[0] for g in groups[1:]), None], strict=False):
            block = group[0]
            if block.type == "heading":
                headings = {tag: title for tag, title in headings.items() if tag < block.tag}
            under, lead_in = (*above, *headings.values(), *lead_in), ()
            if block.type == "heading":
                headings[block.tag] = title = _words(block)
                is_empty = not following or (
                    following.type == "heading" and following.tag <= block.tag
                )
                if is_empty and len(title.split()) > _WORDS_OF_A_TITLE:
                    yield Passage(title, _line(block), under)
            elif block.type in _LISTS:
                for item in block.children:
                    yield from self._in_item(item, under)
            elif block.type == "blockquote":
                yield from self._in_blocks(block.children, under)
            elif block.type == "table":
                head, *rows = (row for part in block.children for row in part.children)
                yield from (Passage(_cells(r), _line(r), (*under, _cells(head))) for r in rows)
            else:
                text = self._text(group)
                if following and following.type in (*_LISTS, "table") and _LABEL.fullmatch(text):
                    lead_in = (text,)
                if not lead_in or _SENTENCE_END.search(text):
                    yield Passage(text, _line(block), under)

    def _in_item(self, item: Node, under: tuple[str, ...]) -> Iterator[Passage]:
        """What is listed below a sentence may be its exceptions, so it stays with it."""
        first, *rest = item.children or [item]
        is_label = first.type == "paragraph" and _LABEL.fullmatch(_words(first))
        if first.type in (*_LISTS, "heading") or (is_label and rest and rest[0].type in _LISTS):
            yield from self._in_blocks(item.children, under)
        else:
            yield Passage(self._text(item.children), _line(item), under)

    def _text(self, blocks: Sequence[Node]) -> str:
        parts = []
        for block in blocks:
            if block.type == "paragraph":
                parts.append("\n".join(map(str.strip, _words(block).split("\n"))))
            elif block.type in _CODE:
                if len(_BRANCH.findall(block.content)) < 2 or _WARNING.search(block.content):
                    fence = block.markup or "```"
                    parts.append(f"{fence}{block.info}\n{block.content.rstrip()}\n{fence}")
                elif len(parts) == 1 and not _SENTENCE_END.search(f"{parts[0]} "):
                    parts.clear()  # the caption of a tree of folders
            elif block.map and block.type != "hr":
                parts.append(dedent("\n".join(self._lines[slice(*block.map)])).strip())
        return "\n".join(parts)


def _without_markup(text: str) -> str:
    """Comments and lone tags go, and every line keeps its number."""
    lines = text.split("\n")
    for token in MarkdownIt("commonmark").disable("inline").parse(text):
        if token.type == "html_block" and token.map:
            block = "\n".join(lines[slice(*token.map)])
            blanked = _MARKUP.sub(lambda found: "\n" * found[0].count("\n"), block)
            lines[slice(*token.map)] = blanked.split("\n")
    return "\n".join(lines)


def _with_their_code(blocks: Sequence[Node]) -> list[list[Node]]:
    groups: list[list[Node]] = []
    for block in blocks:
        if block.type in _CODE and groups and groups[-1][0].type == "paragraph":
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _words(block: Node) -> str:
    return block.children[0].content.strip() if block.children else ""


def _cells(row: Node) -> str:
    return " | ".join(map(_words, row.children))


def _line(block: Node) -> int:
    return block.map[0] + 1 if block.map else 1
