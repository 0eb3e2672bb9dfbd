"""The simple commands of a shell script.

Not tree-sitter's grammar: it ends a here-document at any line that starts like its delimiter,
and can join the line after a pipeline to it. Either would rewrite the wrong text.
"""

import re

from rulewheel.syntax.shell_reader import ShellReader, UnclosedError

_REDIRECTION = re.compile(r"(?:\d+|\{\w+\})?(?:<<<|<<-?|<[&>]|>[>&|]|[<>](?!\())|&>>?")
_JOINER = re.compile(r"&&|\|[|&]?")
_SEPARATOR = re.compile(r";(?![;&])|&")
_CASE_END = re.compile(r";;&?|;&")
_NO_PARAMETERS = re.compile(r"[ \t]*\([ \t]*\)")
_TEST_OPERATOR = re.compile(r"[;&|<>()]")
_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|\[\[|[{}!]"
    r"|time(?: +-p)?(?= +(?:[({!]|(?:if|while|until|for|case|\[\[)\s)))(?![^ \t\r\n;&|<>()])"
)
_CLOSER = re.compile(r"(?:then|elif|else|fi|do|done|esac|\})(?![^ \t\r\n;&|<>()])|\)|;;|;&|\Z")


# Plain classes, here and in rewriting: a hook has no time to import typing or dataclasses.
class Word:
    """As written, quotes and all. `adjacent` is false after a redirection."""

    def __init__(self, text: str, start: int, end: int, adjacent: bool = True) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.adjacent = adjacent


class Script:
    """If it is not `sound`, the commands are those that could still be made out.

    `telling` are those that have run and succeeded whenever the whole script succeeds.
    It `detaches` if it leaves one running in the background. `outputs` are what it redirects to.
    """

    def __init__(self, commands: list[list[Word]], sound: bool) -> None:
        self.commands = commands
        self.sound = sound
        self.telling: list[list[Word]] = []
        self.detaches = False
        self.outputs: list[str] = []


def parse_script(text: str) -> Script:
    parser = _Parser(text, int(text.startswith("\ufeff")))
    parser.script()
    script = Script(sorted(parser.commands, key=lambda words: words[0].start), parser.sound)
    script.telling, script.detaches = parser.telling, parser.detaches
    script.outputs = parser.outputs
    return script


class _Parser(ShellReader):
    def __init__(self, text: str, at: int) -> None:
        super().__init__(text, at)
        self.commands: list[list[Word]] = []
        self.sound = True
        self.telling: list[list[Word]] = []  # of the list that was read last
        self.detaches = False
        self.outputs: list[str] = []

    def script(self) -> None:
        try:
            self._list()
            while self.at < len(self.text):  # something closes that was never opened
                self.sound = False
                self.take(_CLOSER)
                self._list()
            self._expect(not self.documents)
        except (UnclosedError, RecursionError):
            self.sound = False

    def substitution(self) -> None:
        outer, self.documents = self.documents, []
        self._list()
        self._expect(self.skip(")"))
        self.documents = outer + self.documents

    def backquoted(self, start: int, end: int) -> None:
        inner = _Parser(self.text[:end], start)
        inner.script()
        self.commands += inner.commands
        self.outputs += inner.outputs
        self._expect(inner.sound)

    def _expect(self, met: object) -> None:
        self.sound &= bool(met)

    def _list(self) -> bool:
        """Up to whatever closes it. Returns whether it held anything."""
        self.skip_lines()
        start = self.at
        while not _CLOSER.match(self.text, self.at):
            before = self.at
            telling, last, optional = [], self._command(), False
            while joiner := self.take(_JOINER):
                self.skip_lines()
                telling += last if joiner == "&&" else []
                optional |= joiner == "||"
                last = self._command()
            ended = self.take(_SEPARATOR) or self.skip_newline()
            self.detaches |= ended == "&"
            self.telling = [] if optional or ended == "&" else telling + last
            self._expect(ended or _CLOSER.match(self.text, self.at))
            self.at = max(self.at, before + 1)
            self.skip_lines()
        return self.at > start

    def _block(self, *closers: str) -> str:
        self._expect(self._list())
        found = _CLOSER.match(self.text, self.at)
        if found and found[0] in closers:
            return self.take(_CLOSER)
        self.sound = False
        return ""

    def _command(self) -> list[list[Word]]:
        """Returns the simple commands whose failure would be its own."""
        self.skip_blanks()
        groups = self.text.startswith(("(", "{"), self.at)
        self.telling = []
        if _CLOSER.match(self.text, self.at):
            self.sound = False
        elif self._compound():
            self.skip_blanks()
            while self._redirection():
                self.skip_blanks()
            return self.telling if groups else []
        elif words := self._simple():
            return [words]
        return []

    def _simple(self) -> list[Word]:
        words: list[Word] = []
        first, adjacent = self.at, True
        while True:
            start = self.at
            if self._redirection():
                adjacent = False
            elif text := self.word():
                if start == first and self.take(_NO_PARAMETERS):
                    self._function_body()
                    return []
                words.append(Word(text, start, self.at, adjacent))
                adjacent = True
            else:
                break
            self.skip_blanks()
        self._expect(self.at > first)
        if words:
            self.commands.append(words)
        return words

    def _redirection(self) -> bool:
        if not (operator := self.take(_REDIRECTION)):
            return False
        self.skip_blanks()
        self._expect(target := self.word())
        if ">" in operator:
            self.outputs.append(target)
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            self.documents.append((operator, target))
        return True

    def _compound(self) -> bool:
        if self.skip_arithmetic():
            return True
        match "(" if self.skip("(") else self.take(_KEYWORD):
            case "":
                return False
            case "(":
                self._block(")")
            case "{":
                self._block("}")
            case "if":
                while self._block("then") and (closer := self._block("elif", "else", "fi")):
                    if closer != "elif":
                        self._expect(closer == "fi" or self._block("fi"))
                        break
            case "while" | "until":
                self._expect(self._block("do") and self._block("done"))
            case "for" | "select":
                self._loop()
            case "case":
                self._case()
            case "[[":
                self._test()
            case "function":
                self._expect(self._next_word())
                self.take(_NO_PARAMETERS)
                self._function_body()
            case _:  # `!`, or `time` before a compound command
                self._command()
        return True

    def _next_word(self) -> str:
        self.skip_lines()
        return self.word()

    def _function_body(self) -> None:
        self.skip_lines()
        self._command()

    def _loop(self) -> None:
        self.skip_blanks()
        self._expect(self.skip_arithmetic() or self.word())
        self.skip_lines()
        if self.skip("in"):
            self.skip_blanks()
            while self.word():
                self.skip_blanks()
        self.skip(";")
        closer = {"do": "done", "{": "}"}.get(self._next_word())
        self._expect(closer and self._block(closer))

    def _case(self) -> None:
        self._expect(self._next_word() and self._next_word() == "in")
        while (pattern := self._next_word()) != "esac":
            if not pattern and self.skip("("):
                pattern = self._next_word()
            self.skip_blanks()
            while self.skip("|") and self._next_word():
                self.skip_blanks()
            if not (pattern and self.skip(")")):
                self.sound = False
                return
            self._list()
            self.take(_CASE_END)

    def _test(self) -> None:
        while (word := self._next_word()) != "]]":
            if not (word or self.take(_TEST_OPERATOR)):
                raise UnclosedError
