"""The simple commands of a shell script.

Not tree-sitter's grammar: it ends a here-document at any line that starts like its delimiter,
and can join the line after a pipeline to it. Either would rewrite the wrong text.
"""

import re

from rulewheel.record import Record
from rulewheel.syntax.shell_reader import Redirection, ShellReader, UnclosedError
from rulewheel.text.fixed_pattern import fixed

_REDIRECTION = fixed(r"(?:\d+|\{\w+\})?(?:<<<|<<-?|<[&>]|>[>&|]|[<>](?!\())|&>>?")
_JOINER = fixed(r"&&|\|[|&]?")
_SEPARATOR = fixed(r";(?![;&])|&")
_CASE_END = fixed(r";;&?|;&")
_NO_PARAMETERS = fixed(r"[ \t]*\([ \t]*\)")
_TEST_OPERATOR = fixed(r"[;&|<>()]")
_KEYWORD = fixed(
    r"(?:if|then|elif|else|fi|while|until|for|select|do|done|case|esac|function|\[\[|[{}!]"
    r"|time(?: +-p)?(?= +(?:[({!]|(?:if|while|until|for|case|\[\[)\s)))(?![^ \t\r\n;&|<>()])"
)
_CLOSER = fixed(r"(?:then|elif|else|fi|do|done|esac|\})(?![^ \t\r\n;&|<>()])|\)|;;|;&|\Z")


# Plain classes, here and in rewriting: a hook has no time to import typing or dataclasses.
class Word:
    """As written, quotes and all. `adjacent` is false after a redirection."""

    def __init__(self, text: str, start: int, end: int, adjacent: bool = True) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.adjacent = adjacent


class Command(list[Word]):
    """A simple command. One with no words only redirects.

    It runs only once `after` has succeeded, and so all that `after` waited for. It reads what
    `source` prints. `shell` names the subshells around it, the outermost first, and `loops` has
    the words that each variable of a `for` around it takes.
    """

    def __init__(self, start: int, after: "Command | None", shell: tuple[int, ...]) -> None:
        self.start = start
        self.after = after
        self.shell = shell
        self.source: Command | None = None
        self.loops: dict[str, list[str]] = {}
        self.redirections: list[Redirection] = []


class Script(Record):
    """If it is not `sound`, the `parts` are those that could still be made out.

    It succeeds only if `last` does. It `detaches` if it leaves a command running.
    """

    parts: list[Command]
    sound: bool
    last: Command | None
    detaches: bool
    is_too_deep: bool

    @property
    def commands(self) -> list[Command]:
        return [part for part in self.parts if part]

    @property
    def outputs(self) -> list[str]:
        """What it redirects to."""
        return [r.target for part in self.parts for r in part.redirections if ">" in r.operator]

    @property
    def telling(self) -> list[Command]:
        """Those that have run and succeeded whenever the whole script succeeds."""
        found, command = [], self.last
        while command is not None:
            found.append(command)
            command = command.after
        return found


def parse_script(text: str) -> Script:
    parser = _Parser(text, int(text.startswith("\ufeff")))
    parser.script()
    parts = sorted(parser.commands, key=lambda command: command.start)
    return Script(parts, parser.sound, parser.passed, parser.detaches, parser.is_too_deep)


def end_of_expansion(text: str, at: int) -> int:
    """Of the one that starts there, with `$` or a backquote."""
    parser = _Parser(text, at)
    try:
        parser.expansion()
    except (UnclosedError, RecursionError):
        return len(text)
    return parser.at


def _gives_up(command: Command | None) -> bool:
    """It ends the script as a failure."""
    words = [word.text for word in command or ()]
    return words[:1] == ["exit"] and words[1:] != ["0"]


class _Parser(ShellReader):
    def __init__(self, text: str, at: int, shell: tuple[int, ...] = ()) -> None:
        super().__init__(text, at)
        self.commands: list[Command] = []
        self.sound = True
        self.detaches = self.is_too_deep = False
        self.passed: Command | None = None  # what has succeeded, if the shell has come this far
        self._shell = shell
        self._settings = ""  # the arguments of `set`

    def script(self) -> None:
        try:
            self._list()
            while self.at < len(self.text):  # something closes that was never opened
                self.sound = False
                self.take(_CLOSER)
                self._list()
            self._expect(not self.documents)
        except (UnclosedError, RecursionError) as error:
            self.sound = False
            self.is_too_deep |= isinstance(error, RecursionError)

    def substitution(self) -> None:
        outer, self.documents = self.documents, []
        passed, self._shell = self.passed, (*self._shell, self.at)
        self._list()
        self._expect(self.skip(")"))
        self.passed, self._shell = passed, self._shell[:-1]
        self.documents = outer + self.documents

    def backquoted(self, start: int, end: int) -> None:
        inner = _Parser(self.text[:end], start, (*self._shell, start))
        inner.script()
        self.commands += inner.commands
        self._expect(inner.sound)
        self.is_too_deep |= inner.is_too_deep

    def _expect(self, met: object) -> None:
        self.sound &= bool(met)

    def _list(self) -> bool:
        """Up to whatever closes it. Returns whether it held anything."""
        self.skip_lines()
        start, certain = self.at, self.passed
        while not _CLOSER.match(self.text, self.at):
            before, self.passed = self.at, certain
            joiner, is_alone = self._pipeline(), True
            while joiner:
                self.skip_lines()
                is_alone, is_optional = False, joiner == "||"
                left, self.passed = self.passed, certain if is_optional else self.passed
                joiner = self._pipeline()
                if is_optional and _gives_up(self.passed):
                    certain = left
                self.passed = certain if is_optional else self.passed
            ended = self.take(_SEPARATOR) or self.skip_newline()
            if ended == "&":
                self.detaches, self.passed = True, certain
            elif is_alone and self._settings and re.search(r"-\w*e|errexit", self._settings):
                certain = self.passed
            self._expect(ended or _CLOSER.match(self.text, self.at))
            self.at = max(self.at, before + 1)
            self.skip_lines()
        return self.at > start

    def _pipeline(self) -> str:
        """Returns the `&&` or `||` after it."""
        before, source = self.passed, self._command()
        while (joiner := self.take(_JOINER)) in ("|", "|&"):
            self.skip_lines()
            self.passed = self.passed if "pipefail" in self._settings else before
            if (command := self._command()) is not None:
                command.source = source
            source = command
        return joiner

    def _block(self, *closers: str) -> str:
        self._expect(self._list())
        found = _CLOSER.match(self.text, self.at)
        if found and found[0] in closers:
            return self.take(_CLOSER)
        self.sound = False
        return ""

    def _command(self) -> Command | None:
        """None unless it is a simple one."""
        self.skip_blanks()
        groups = self.text.startswith(("(", "{"), self.at)
        command = Command(self.at, self.passed, self._shell)
        if _CLOSER.match(self.text, self.at):
            self.sound = False
        elif self._compound():
            self.skip_blanks()
            while self._redirection(command):
                self.skip_blanks()
            self.commands += [command] * bool(command.redirections)
            self.passed = self.passed if groups else command.after
        elif self._simple(command):
            self.commands.append(command)
            self.passed = command
            if command and command[0].text == "set":
                given = " ".join(word.text for word in command[1:])
                self._settings = "" if "+" in given else f"{self._settings[-100:]} {given}"
            return command
        return None

    def _simple(self, command: Command) -> bool:
        adjacent = True
        while True:
            start = self.at
            if self._redirection(command):
                adjacent = False
            elif text := self.word():
                if start == command.start and self.take(_NO_PARAMETERS):
                    self._function_body()
                    self.passed = command.after
                    return False
                command.append(Word(text, start, self.at, adjacent))
                adjacent = True
            else:
                break
            self.skip_blanks()
        self._expect(self.at > command.start)
        return self.at > command.start

    def _redirection(self, command: Command) -> bool:
        if not (operator := self.take(_REDIRECTION)):
            return False
        self.skip_blanks()
        self._expect(target := self.word())
        command.redirections.append(Redirection(operator, target))
        if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
            self.documents.append(command.redirections[-1])
        return True

    def _compound(self) -> bool:
        if self.skip_arithmetic():
            return True
        match "(" if self.skip("(") else self.take(_KEYWORD):
            case "":
                return False
            case "(":
                self._shell = (*self._shell, self.at)
                self._block(")")
                self._shell = self._shell[:-1]
            case "{":
                self._block("}")
            case "if":
                before = self.passed
                while self._block("then") and (closer := self._block("elif", "else", "fi")):
                    self.passed = before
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
        name, values = "", []
        self._expect(self.skip_arithmetic() or (name := self.word()))
        self.skip_lines()
        if self.skip("in"):
            self.skip_blanks()
            while value := self.word():
                values.append(value)
                self.skip_blanks()
        self.skip(";")
        closer, first = {"do": "done", "{": "}"}.get(self._next_word()), len(self.commands)
        self._expect(closer and self._block(closer))
        for command in self.commands[first:] if values else ():
            command.loops.setdefault(name, values)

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
