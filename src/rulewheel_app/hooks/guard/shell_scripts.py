"""Looking through a shell script, and the scripts within it, for what only a person may do."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rulewheel.actions.wrappers import heads_of
from rulewheel.syntax.shell import parse_script
from rulewheel.syntax.shell_values import braced
from rulewheel.text.fixed_pattern import fixed
from rulewheel_app.hooks.guard.api_requests import request_in
from rulewheel_app.hooks.guard.protected_files import ProtectedFiles
from rulewheel_app.hooks.guard.rulewheel_commands import decisions_of

# Programs that take a script as an argument, or on their input.
_RUNNER = fixed(
    r"(?i)(?:.*[/\\])?(?:(?:ba|z|da|k|c|tc|fi|a|s)?sh|eval|su|script|watch|parallel|pwsh|powershell"
    r"|cmd|iex|tmux|screen|expect|flock|nix-shell|env|python[\d.]*|node|perl|ruby)(?:\.exe)?"
)
# These only print, search or move their arguments.
_BYSTANDERS = frozenset("cat cd cp echo git grep ls man mkdir mv printf rg rm type which".split())
# These change no file that they are given, unless with one of the options beside them.
_READERS = {
    **dict.fromkeys(
        "[ basename bat cat cd cmp cut diff dirname du echo file grep head".split(), ""
    ),
    **dict.fromkeys("jq less ls md5sum mkdir nl printf pushd readlink realpath rg".split(), ""),
    **dict.fromkeys("sha256sum stat tail test tree wc which yamllint".split(), ""),
    **dict.fromkeys("ag base64 cloc column egrep fgrep more od strings tac".split(), ""),
    "awk": "-i|--in",
    "find": "-delete|-exec|-ok|-fprint",
    "rulewheel": "--output",
    "sed": r"-\w*i|--in",
    "sort": "-o|--output",
    "yq": r"-\w*i|--in",
}
_GIT_READS = frozenset(
    "add blame cat-file check-ignore commit diff grep log ls-files ls-tree show status".split()
)
# What follows one of these is what the command leaves alone.
_LEAVES_OUT = fixed(r"--(?:extend-)?(?:exclude|ignore|skip)(?:-(?:dirs?|glob|pattern))?(=|$)")
_TOKEN = r"[^\s\"'`,;()\[\]|&<>]+"
_PIECE = (
    r"""([^'"\\ \t\r\n]++)|'([^']*+)'|"(?P<double>(?:[^"\\]|\\.|(?!))*+)"|\\(.)"""
    r"|[ \t\r\n]++\Z()|\A[ \t\r\n]++()|(?P<blank>[ \t\r\n]++)|(?P<unclosed>.)"
)
_PLAIN_FILE = fixed(r"[\w./-]*\w\.\w+")
_DEEPEST = 5
_MOST_MATCHES = 1000


class ScriptGuard:
    def __init__(self, own: ProtectedFiles, folder: str) -> None:
        self._own = own
        self._folders = [folder]

    def decision_in(self, script: str, depth: int = 0) -> str | None:
        """What the script would do, such as "run `rulewheel proposals approve`"."""
        parsed = parse_script(script)
        commands = [[_unquoted(word.text) for word in words] for words in parsed.commands]
        self._folders += [
            os.path.join(self._folders[-1], os.path.expanduser(words[-1]))
            for words in commands
            if words[0] in ("cd", "pushd") and len(self._folders) < _DEEPEST
        ]
        for words in commands:
            if decision := next(self._decisions(words, script), None):
                return decision
        if decision := self._change_of(map(_unquoted, parsed.outputs)):
            return decision
        # What the parser left as text may be a script too. So may all of one in another shell.
        runners = [words for words in commands if any(map(_RUNNER.fullmatch, words[:1] or words))]
        runners += [
            w for w in commands if w[0] not in _BYSTANDERS and any(map(_takes_script, w, w[1:]))
        ]
        inner = [word for words in runners for word in words if " " in word]
        for text in inner if depth < _DEEPEST else ():
            if decision := self.decision_in(text, depth + 1):
                return decision
        is_too_deep = bool(inner) and depth >= _DEEPEST
        if not parsed.sound or is_too_deep or any(map(_reads_code, runners)):
            for line in script.splitlines():
                words = ["", *fixed(_TOKEN).findall(line)]
                if decision := next(decisions_of(words, script), None) or request_in(line):
                    return decision
        elif not any(map(_changes_unseen_files, commands)):
            return None
        return self._change_of(set(_without_exclusions(fixed(_TOKEN).findall(script))), globs=False)

    def _decisions(self, words: list[str], script: str) -> Iterator[str]:
        if words[0] not in _BYSTANDERS:
            yield from decisions_of(words, script)
            if request := request_in(" ".join(w for w in words if " " not in w)):
                yield request
        if change := self._change_of(_changed_by(words)):
            yield change
        if "revert" in words or "cherry-pick" in words:
            from rulewheel_app.hooks.guard.replayed_commits import replayed_files  # slow to load

            if change := self._change_of(replayed_files(words, self._folders[-1]), globs=False):
                yield change

    def _change_of(self, words: Iterable[str], globs: bool = True) -> str | None:
        for word in words:
            path = os.path.expandvars(word.rpartition("=")[2])
            for folder in (
                self._folders if path and "\0" not in path + "".join(self._folders) else ()
            ):
                pattern = globs and not set("*?[").isdisjoint(path)
                found = glob.iglob(os.path.expanduser(path), root_dir=folder) if pattern else ()
                for each in (*braced(path), *islice(found, _MOST_MATCHES)):
                    if name := self._own.named_by(each, folder):
                        return f"change {name}"
        return None


def _changed_by(words: list[str]) -> list[str]:
    """The words that may name a file which the command changes."""
    place = max(head.place for head in heads_of(words))
    program, arguments = words[place].rpartition("/")[2], words[place + 1 :]
    if "=" in words[place] or arguments[:2] == ["run", "rulewheel"]:
        program, arguments = "rulewheel", words[place:]
    arguments = _without_exclusions(arguments)
    operands = [word for word in arguments if not word.startswith("-")]
    if program in _READERS:
        options = _READERS[program]
        return arguments if options and any(re.match(options, w) for w in arguments) else []
    if program == "git" and _keeps_the_work_tree(arguments):
        return []
    if "--check" in arguments or (arguments[:2] == ["-m", "json.tool"] and len(operands) == 2):
        return []
    if program in ("cp", "rsync") and not any(w.startswith(("-t", "--t")) for w in arguments):
        return _written_into(operands)
    if program == "mv" and len(operands) == len(arguments):
        return operands[:-1] + _written_into(operands)
    return arguments


def _written_into(operands: list[str]) -> list[str]:
    """By a copy or a move. A folder that only receives plainly named files is not changed whole."""
    into, sources = "".join(operands[-1:]), operands[:-1]
    receives = into.endswith("/") and all(map(_PLAIN_FILE.fullmatch, sources))
    return [into] * (not receives) + [os.path.join(into, os.path.basename(s)) for s in sources]


def _without_exclusions(arguments: list[str]) -> list[str]:
    kept = []
    for place, word in enumerate(arguments):
        before, after = arguments[max(place - 2, 0) : place], arguments[place + 1 : place + 2]
        option = _LEAVES_OUT.match("".join(before[-1:]))
        is_negated = before[:1] in (["-not"], ["!"]) and before[1:] in (["-path"], ["-name"])
        is_value = (option and not option[1]) or is_negated or after == ["-prune"]
        if not (is_value or _LEAVES_OUT.match(word)):
            kept.append(word)
    return kept


def _keeps_the_work_tree(arguments: list[str]) -> bool:
    """Of git."""
    pairs = zip(["", *arguments], arguments, strict=False)
    action = next((w for before, w in pairs if w[:1] != "-" and before not in ("-C", "-c")), "")
    options = {word for word in arguments if word.startswith("-")} - {"--", "-C", "-c", "-q"}
    return action in _GIT_READS or (action, *options) in (("reset",), ("restore", "--staged"))


def _changes_unseen_files(words: list[str]) -> bool:
    """Their names come from a variable or from its input, and so from elsewhere in the script."""
    if words[0] in ("patch", "apply_patch") or words[:2] == ["git", "apply"]:
        return True
    changed = _changed_by([*words, "$@"] if "xargs" in words else words)
    return any(word.startswith(("$", "`")) and "\n" not in word for word in changed)


def _takes_script(word: str, following: str) -> bool:
    return following.startswith("-") and _RUNNER.fullmatch(word) is not None


def _reads_code(words: list[str]) -> bool:
    """From its input, or in a language that is not the shell's."""
    flags = [word for word in words[1:] if word.startswith("-")]
    if words[1:] in (["--version"], ["-v"], ["-V"]) and not words[0].endswith("sh"):
        return False
    is_shell = words[0].endswith("sh")
    return len(flags) == len(words) - 1 or (not is_shell and not {"-c", "-e"}.isdisjoint(flags))


def _unquoted(word: str) -> str:
    if fixed(r"""["']?(?:\w:|\.)\\""").match(word):  # a path on Windows
        return word.strip("\"'")
    # Not by `shlex`, whose time grows with the square of a word's length.
    parts = []
    for piece in fixed(_PIECE, re.DOTALL).finditer(word.replace("$'", "'")):
        if piece.lastgroup == "unclosed":
            return word
        text = piece[piece.lastindex or 0]
        if piece.lastgroup == "double":
            text = fixed(r'\\(["\\])').sub(r"\1", text)
        parts.append(" " if piece.lastgroup == "blank" else text)
    return "".join(parts)
