"""Code with holes in it, and how it is written out."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rulewheel.learning.splitting.tokens import prefix_of
from rulewheel.syntax.kinds import is_block
from rulewheel.syntax.languages import family_of
from rulewheel.syntax.tree import CLOSERS, OPENERS, Node

_ENOUGH = 3


@dataclass(frozen=True)
class Hole:
    """`runs` holds what stood here in each case. `kind` is set where it has to be of one kind."""

    name: str
    runs: tuple[tuple[Node, ...], ...]
    many: bool = False
    kind: str | None = None
    string: str | None = None  # the one string that it stands for, in either kind of quotes
    is_name: bool = False  # it stands for strings that could be written as a bare property

    @property
    def usual_name(self) -> str | None:
        """Nearly everyone wrote the same name here, and `res.send` says more than `x.send`."""
        names = Counter(run[0].text for run in self.runs if not self.many)
        name, count = names.most_common(1)[0] if names else ("", 0)
        is_usual = count >= max(_ENOUGH, len(self.runs) * 2 / 3)
        return name if is_usual and re.fullmatch(r"(?!\d)[\w$.]{3,}", name) else None

    @property
    def opening(self) -> str | None:
        """The prefix that all of its strings have, such as `f"`."""
        found = {prefix_of(run[0].leaves()[0]) for run in self.runs} if self.kind else set()
        return found.pop() if len(found) == 1 else None


@dataclass(frozen=True)
class Spelled:
    node: Node
    text: str


@dataclass(frozen=True)
class Branch:
    """`parts` stand for the node's children, or for its items where it is a list."""

    node: Node
    parts: tuple["Template", ...]
    touched: bool = True


Template = Hole | Spelled | Branch


def is_list(node: Node) -> bool:
    """Statements, or items between brackets and commas."""
    if is_block(node.kind):
        return True
    inner = node.children[1:-1]
    alternating = all((n.kind == ",") == (i % 2 == 1) for i, n in enumerate(inner))
    return node.is_bracketed and alternating and all(n.named for n in inner[::2])


def is_parenthesized(node: Node) -> bool:
    return node.kind.startswith("parenthesized")


def parts_of(node: Node) -> list[Node]:
    """Its children, but for a closing semicolon that the language lets people leave out."""
    language, parts = node.source.language, node.children
    optional = language and family_of(language) == family_of("javascript") and node.is_statement
    return parts[:-1] if optional and len(parts) > 1 and parts[-1].kind == ";" else parts


def is_clause(node: Node) -> bool:
    """An `else`, a `catch`, a comprehension's `if`: a part that opens with a keyword."""
    first = node.children[0] if node.children else node
    return node.kind.endswith("_clause") and not first.named


def items_of(node: Node) -> list[Node]:
    items = [child for child in node.children if child.named]
    lone_block = is_block(node.kind) and len(items) == 1 and items[0].kind == "statement_list"
    return items_of(items[0]) if lone_block else items


def pieces(template: Template) -> Iterator[Template]:
    yield template
    if isinstance(template, Branch):
        for part in template.parts:
            yield from pieces(part)


def holes_of(template: Template) -> list[Hole]:
    return [piece for piece in pieces(template) if isinstance(piece, Hole)]


def has_words(template: Template) -> bool:
    """Whether it names anything: a function, a member, a constant."""
    return any(
        piece.node.named if isinstance(piece, Spelled) else isinstance(piece, Hole) and piece.string
        for piece in pieces(template)
    )


def has_block(template: Template) -> bool:
    return any(isinstance(p, Branch) and is_block(p.node.kind) for p in pieces(template))


def metavariable(hole: Hole) -> str:
    return f"$$${hole.name}" if hole.many else f"${hole.name}"


def render(template: Template, spell: Callable[[Hole], str] = metavariable) -> str:
    if isinstance(template, Hole):
        return spell(template)
    if isinstance(template, Spelled):
        return template.text
    node, texts = template.node, [render(part, spell) for part in template.parts]
    if is_block(node.kind):
        body = "\n".join(texts)
        if not node.is_bracketed:
            return body
        return f"{{\n{_indented(body, node)}\n}}" if body else "{}"
    if is_list(node):
        pad = " " * (node.text[1:2] == " " and bool(texts))
        lone_tuple = "," * (node.kind == "tuple" and len(texts) == 1 and "$$$" not in texts[0])
        return f"{node.text[0]}{pad}{', '.join(texts)}{lone_tuple}{pad}{node.text[-1]}"
    written = texts[0]
    for left, right, text in zip(node.children, node.children[1:], texts[1:], strict=False):
        written += f"\n{_indented(text, node)}" if _is_suite(right) else _space(left, right) + text
    return written


def _is_suite(node: Node) -> bool:
    """A block that indentation alone marks."""
    return is_block(node.kind) and not node.is_bracketed


def _indented(text: str, node: Node) -> str:
    return textwrap.indent(text, "\t" if node.source.language == "go" else "    ")


def _space(left: Node, right: Node) -> str:
    gap = left.source.text[left.end : right.start]
    if "\n" not in gap:
        return " " * bool(gap)
    if any(_is_suite(n) for n in left.walk() if n.end == left.end) or left.kind == "decorator":
        return "\n"
    return "" if left.kind in OPENERS or right.kind in {*CLOSERS, ".", ",", "?."} else " "
