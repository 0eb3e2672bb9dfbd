"""What a text must hold for an ast-grep rule to match in it. Unsure means needing nothing."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ast_grep_py import SgNode

from rulewheel.record import Record
from rulewheel.syntax.source import Source, span
from rulewheel.text.fixed_pattern import fixed

# Digits divide words, because one token may run into the next there, as in `1if` and `10px`.
_LETTERS = bytes(byte if bytes([byte]).isalpha() or byte == ord("_") else 32 for byte in range(256))
# ast-grep lets a keyword after `$$$` go unmatched.
_METAVARIABLE = fixed(r"\$\$\$\w*\W*\b[a-z]\w*|\$\w+")
_MAY_HOLD_COMMENT = fixed(r"#|//|/\*|--|\{-|=begin")
_RELATIONS = ("has", "inside", "follows", "precedes")
_CASELESS_KEYWORDS = frozenset({"php", "css"})

# One item of a regular expression.
_ITEM = fixed(
    r"(?:(?P<letter>[^\\.*+?()\[\]{}|^$]|\\[^\w<>])|[.^$]|\\[bBdDsSwWntr](?!\{\D)"
    r"|\[\^?(?:[^\\\[\]]|\\.)+\]|\((?:\?:)?(?P<group>[^\\()\[?][^\\()\[]*)\)|(?P<bar>\|))"
    r"(?P<repeated>(?:[*+?]|\{[\d,]+\})\??)?",
    re.DOTALL,
)


class Needs(Record):
    """All the `words`, as `vocabulary_of` gives them, and anywhere one text of each choice.

    The texts are in lower case.
    """

    words: frozenset[bytes] = frozenset()
    choices: tuple[frozenset[str], ...] = ()

    def __add__(self, other: "Needs") -> "Needs":
        return Needs(self.words | other.words, self.choices + other.choices)

    def are_met(self, words: frozenset[bytes], holds: Callable[[str], bool]) -> bool:
        """By a text, given its vocabulary and what its case-folded form holds."""
        return self.words <= words and all(any(map(holds, texts)) for texts in self.choices)

    def rarest(self) -> frozenset[str]:
        choices = [*self.choices, *(frozenset({word.decode().lower()}) for word in self.words)]
        return max(choices, key=lambda texts: min(map(len, texts)), default=frozenset())


def vocabulary_of(text: str) -> frozenset[bytes]:
    return frozenset(text.encode(errors="replace").translate(_LETTERS).split())


def needs_of(rule: dict[str, Any], language: str) -> Needs:
    parts = (*rule.get("all", ()), *(rule[name] for name in _RELATIONS if name in rule))
    needs = sum((needs_of(part, language) for part in parts), own_needs(rule, language))
    options = [needs_of(option, language).rarest() for option in rule.get("any", ())]
    return needs + _one_of(frozenset().union(*options)) if all(options) else needs


def own_needs(rule: dict[str, Any], language: str) -> Needs:
    """Those that the matched node's own text must meet."""
    needs = _one_of(literals_of(rule.get("regex", "")))
    code = _code_of(rule.get("pattern"), language)
    if language in _CASELESS_KEYWORDS or _MAY_HOLD_COMMENT.search(code):
        return needs
    if re.fullmatch(r"\w+", code, re.ASCII):  # it may be in a string, straight after an escape
        return needs + _one_of(frozenset({code.lower()}))
    return needs + Needs(vocabulary_of(_METAVARIABLE.sub(" ", code)))


def literals_of(regex: str) -> frozenset[str]:
    """Every match holds one of these, but for its case. Empty for syntax that is not plain."""
    regex = regex.removeprefix("(?i)")
    branches: list[list[frozenset[str]]] = [[]]
    run, at = "", 0
    while at < len(regex):
        if not (item := _ITEM.match(regex, at)):
            return frozenset()
        at = item.end()
        if item["letter"] and item["letter"].isascii() and not item["repeated"]:
            run += item["letter"][-1].lower()
            branches[-1].append(frozenset({run}))
            continue
        run = ""
        if item["bar"]:
            branches.append([])
        elif item["group"] and not item["repeated"] and (inner := literals_of(item["group"])):
            branches[-1].append(inner)
    if not all(branches):
        return frozenset()
    rarest = (max(branch, key=lambda texts: min(map(len, texts))) for branch in branches)
    return frozenset().union(*rarest)


def _one_of(texts: frozenset[str]) -> Needs:
    return Needs(choices=(texts,)) if texts else Needs()


def kind_of(rule: dict[str, Any], language: str) -> str | None:
    """The kind of every node that the rule matches, if that is plain."""
    if re.fullmatch(r"\w+", kind := rule.get("kind", "")) and not kind.startswith("_"):
        return str(kind)
    if len(kinds := {kind_of(option, language) for option in rule.get("any", ())}) == 1:
        return kinds.pop()
    pattern = rule.get("pattern")
    if isinstance(pattern, dict) and pattern.keys() == {"context", "selector"}:
        node = _own_match(pattern["context"], pattern["selector"], language)
    else:
        node = _own_match(pattern, None, language) if isinstance(pattern, str) else None
    # A metavariable alone matches a node of any kind.
    return node.kind() if node and node.children() else None


def _code_of(pattern: object, language: str) -> str:
    """The part of a pattern that is matched, without its context."""
    if not isinstance(pattern, dict):
        return pattern if isinstance(pattern, str) else ""
    if pattern.keys() != {"context", "selector"}:
        return ""
    node = _own_match(pattern["context"], pattern["selector"], language)
    return str(pattern["context"][slice(*span(node))]) if node else ""


@lru_cache(maxsize=4096)
def _own_match(code: str, selector: str | None, language: str) -> SgNode | None:
    """Where a pattern matches its own text, with plain names of equal length for metavariables."""
    sample = Source(code.replace("$", "_"), language)
    if sample.syntax_errors or re.fullmatch(r"\s*\$+\w*\s*", code):
        return None
    pattern: Any = {"context": code, "selector": selector} if selector else code
    try:
        node = sample.root.find(pattern=pattern)
        selected = sample.root.find(kind=selector) if selector else node
    except RuntimeError:  # this dialect lacks the syntax
        return None
    return node if node and selected and span(node) == span(selected) else None
