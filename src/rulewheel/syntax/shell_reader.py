"""The shell's words: quotes, expansions and here-documents."""

import re
from abc import ABC, abstractmethod

from rulewheel.record import Record
from rulewheel.text.fixed_pattern import fixed

_BLANKS = fixed(r"(?:[ \t\r]|\\\r?\n)*(?:#[^\n]*)?")
# A backslash at a line's end joins two parts of a word, unless a blank follows.
_PLAIN = fixed(r"""(?:[^ \t\r\n;&|<>()'"`$\\]+|\\\r?\n(?=\S)|\\(?!\r?\n).?)*""", re.DOTALL)
_IN_QUOTES = fixed(r'(?:[^"`$\\]+|\\.)*', re.DOTALL)
_IN_BRACES = fixed(r"""(?:[^}'"`$\\]+|\\.)*""", re.DOTALL)
_SINGLE_QUOTED = fixed(r"'[^']*'|\$'(?:[^'\\]|\\.)*'", re.DOTALL)
_BACKQUOTED = fixed(r"`((?:[^`\\]|\\.)*)`", re.DOTALL)
_PARENTHESIS = fixed(r"""[()]|'[^']*'|"(?:[^"\\]|\\.)*"|\\.""", re.DOTALL)
_QUOTING = fixed(r"""\$?'([^']*)'|\$?"([^"]*)"|\\(.)""")


class UnclosedError(Exception):
    """The text ends within a quote, a bracket or a here-document."""


class Redirection(Record):
    """As written. A here-document has its `body` once the parser has come that far."""

    operator: str
    target: str
    body: str | None = None


class ShellReader(ABC):
    def __init__(self, text: str, at: int) -> None:
        self.text = text
        self.at = at
        self.documents: list[Redirection] = []  # whose bodies start on the next line
        self._group_ends: dict[int, int] = {}

    @abstractmethod
    def substitution(self) -> None:
        """Read commands up to and including the closing parenthesis."""

    @abstractmethod
    def backquoted(self, start: int, end: int) -> None:
        """Read the commands between these offsets."""

    def take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        if found is None:
            return ""
        self.at = found.end()
        return found[0]

    def skip(self, literal: str) -> bool:
        present = self.text.startswith(literal, self.at)
        self.at += len(literal) * present
        return present

    def skip_blanks(self) -> None:
        """And a comment."""
        self.take(_BLANKS)

    def skip_lines(self) -> None:
        self.skip_blanks()
        while self.skip_newline():
            self.skip_blanks()

    def skip_newline(self) -> bool:
        """With the here-documents that start after it."""
        if not self.skip("\n"):
            return False
        ending = "\r?" if self.text.endswith("\r\n", 0, self.at) else ""
        for document in self.documents:
            written = document.target
            delimiter = _QUOTING.sub(lambda found: found[found.lastindex or 0], written)
            unjoined = r"(?<![^\\]\\\n)" if delimiter == written else ""
            tabs = "\t*" if document.operator.endswith("-") else ""
            last = re.compile(f"^{unjoined}{tabs}{re.escape(delimiter)}{ending}$\n?", re.MULTILINE)
            if not (found := last.search(self.text, self.at)):
                raise UnclosedError
            document.body, self.at = self.text[self.at : found.start()], found.end()
        self.documents = []
        return True

    def skip_arithmetic(self) -> bool:
        """`((a) | b)` starts alike, and is two subshells."""
        if not self.text.startswith("((", self.at):
            return False
        end = self._group_end(self.at + 1)
        if not self.text.startswith(")", end):
            return False
        self.at = end + 1
        return True

    def word(self) -> str:
        """As written. Empty at an operator."""
        start = self.at
        while True:
            plain = self.take(_PLAIN)
            if self.skip("<(") or self.skip(">("):
                self.substitution()
            elif plain.endswith("=") and self.skip("("):
                self._array()
            elif plain.endswith(tuple("?*+@!")) and self._next() == "(":  # an extended glob
                self.at = self._group_end(self.at)
            elif not (self._quotation() or self.expansion()):
                return self.text[start : self.at]

    def _next(self) -> str:
        return self.text[self.at : self.at + 1]

    def _array(self) -> None:
        self.skip_lines()
        while self.word():
            self.skip_lines()
        if not self.skip(")"):
            raise UnclosedError

    def _quotation(self) -> bool:
        if self.text.startswith(("'", "$'"), self.at):
            if not self.take(_SINGLE_QUOTED):
                raise UnclosedError
            return True
        if not self.skip('"'):
            return False
        self.take(_IN_QUOTES)
        while not self.skip('"'):
            if not self.expansion():
                raise UnclosedError
            self.take(_IN_QUOTES)
        return True

    def expansion(self) -> bool:
        if self._next() == "`":
            start = self.at + 1
            if not (quoted := self.take(_BACKQUOTED)):
                raise UnclosedError
            if "\\" not in quoted:  # the shell would unescape it first, and so read other words
                self.backquoted(start, self.at - 1)
        elif not self.skip("$"):
            return False
        elif self.skip("{"):
            self.take(_IN_BRACES)
            while not self.skip("}"):
                if not (self._quotation() or self.expansion()):
                    raise UnclosedError
                self.take(_IN_BRACES)
        elif not (self.skip("$") or self.skip_arithmetic()) and self.skip("("):
            self.substitution()
        return True

    def _group_end(self, start: int) -> int:
        """The ends of those within it are kept, or each would be sought again."""
        if start in self._group_ends:
            return self._group_ends[start]
        opened = []
        for found in _PARENTHESIS.finditer(self.text, start):
            if found[0] == "(":
                opened.append(found.start())
            elif found[0] == ")":
                self._group_ends[opened.pop()] = found.end()
            if not opened:
                return found.end()
        raise UnclosedError
