"""Code with its literals taken out: strings, comments, long numbers, and the values of data."""

import re
from collections.abc import Collection, Iterator

from ast_grep_py import SgNode

from rulewheel.syntax.kinds import is_comment, is_constant, is_number, is_string
from rulewheel.syntax.source import Source, span

MASK = "..."
WORD = re.compile(r"\w+")

_NAME_KIND = re.compile(r"identifier|name|type|keyword|modifier|^(?:this|self|super|constant)$")
# A bare word is a value in these, as it is in a file with no grammar.
_WORDY = (None, "bash", "css")
_SHORT_NUMBER = re.compile(r"\d{1,3}(?:\.\d{1,2})?")
_DELIMITED = re.compile(r"""(\w{0,2}[@$#]*["'`]+|[/#*<!-]+ ?)?(.*?)(["'`]+#*| ?\*+/)?""", re.DOTALL)
# What a check may look for within a string, and says nothing itself. Then the words.
_PIECE = re.compile(r"(\$?\{[A-Za-z_][\w.]*\}|\{\}|%(?:\(\w+\))?[sdrf]\b)|\\.|\w+", re.DOTALL)
_PLAIN_CODE = re.compile(
    r"""(?:[^\W\d]\w*+|\d{1,3}(?![\w.])|[\s.,()\[\]{}=!:+*;&|>?@]|-(?!-)|"\.\.\."|'\.\.\.'|(?!))*+"""
)
_KEY = re.compile(r"\s*(?:- )?[\"']?[A-Za-z_][\w.-]*[\"']?\s*[:=](?!//)\s*|\s*")


def masked(source: Source, kept: Collection[str]) -> str | None:
    """But for the `kept` words. None where it cannot be told what is a literal."""
    text = source.text
    if source.language in _WORDY:
        return "\n".join(_masked_line(line, kept) for line in text.split("\n"))
    pieces, code, done = [], [], 0
    for node in _literals(source.root):
        start, end = span(node)
        pieces += [text[done:start], _masked_literal(node, kept)]
        code.append(text[done:start])
        done = end
    # A stray quote shows that the lines begin or end within a string.
    if re.search(r"""["`]|'(?!\w+\b(?!'))""", " ".join([*code, text[done:]])):
        return None
    return "".join(pieces) + text[done:]


def has_no_literal(text: str, language: str | None) -> bool:
    """Told without parsing, since every rule is asked whenever the bundle is built."""
    return language not in _WORDY and _PLAIN_CODE.fullmatch(text) is not None


def words_in(text: str) -> set[str]:
    return set(WORD.findall(re.sub(r"\\.", " ", text)))


def _literals(root: SgNode) -> Iterator[SgNode]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        kind = node.kind()
        if node.is_named() and (is_string(kind) or is_comment(kind) or is_number(kind)):
            yield node
        elif children := node.children():
            waiting += reversed(children)
        elif node.is_named() and not (_NAME_KIND.search(kind) or is_constant(kind)):
            yield from [node] * (node.text() != kind)  # such as the text of JSX or of a heredoc


def _masked_literal(node: SgNode, kept: Collection[str]) -> str:
    text = node.text()
    if is_number(node.kind()):
        return text if _SHORT_NUMBER.fullmatch(text) or words_in(text) <= {*kept} else "0"
    parts = _DELIMITED.fullmatch(text)
    assert parts is not None
    opening, inner, closing = parts.groups("")
    if not closing and is_string(node.kind()) and opening.startswith("/"):  # a regular expression
        inner, slash, flags = inner.rpartition("/")
        closing = slash + flags
    return opening + _masked_text(inner, kept) + closing


def _masked_line(line: str, kept: Collection[str]) -> str:
    key = _KEY.match(line)
    assert key is not None
    parts = re.fullmatch(r"""(["']?)(.*?)(\1,?)""", line[key.end() :], re.DOTALL)
    opening, inner, closing = parts.groups() if parts else ("", line[key.end() :], "")
    return key[0] + opening + _masked_text(inner, kept) + closing


def _masked_text(text: str, kept: Collection[str]) -> str:
    """All that lies between two pieces that may stay becomes one mask, its punctuation too."""
    result, done, hidden = [], 0, False
    for piece in _PIECE.finditer(text):
        if piece[0].startswith("\\"):
            continue
        if piece[1] or piece[0] in kept:
            result += [_gap(text[done : piece.start()], hidden), piece[0]]
            done, hidden = piece.end(), False
        else:
            hidden = True
    return "".join(result) + _gap(text[done:], hidden)


def _gap(text: str, hidden: bool) -> str:
    return " " * text[0].isspace() + MASK + " " * text[-1].isspace() if hidden else text
