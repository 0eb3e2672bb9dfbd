"""Action patterns as people write them: their keys, and compiling them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewheel.actions.command_pattern import command_pattern, cue_of
from rulewheel.actions.known_options import TAKE_TEXT
from rulewheel.actions.wrappers import is_assignment
from rulewheel.checks.code.prefilter import literals_of
from rulewheel.checks.conduct.pattern_words import in_words, listed
from rulewheel.checks.conduct.regex import compiled_regex
from rulewheel.checks.scope import compile_scope
from rulewheel.checks.written_scope import as_meant
from rulewheel.errors import BadInputError
from rulewheel.ids import content_id
from rulewheel.limits import MAX_PATTERN_CHARS, MAX_PATTERN_ITEMS
from rulewheel.text.redaction import redact

if TYPE_CHECKING:
    from rulewheel.checks.conduct.match import Condition, Paths, Pattern


class Key(NamedTuple):
    """`form` is `words`, `regex`, `text` or `count`, or else the keys of a mapping."""

    form: str | Mapping[str, Key]
    meaning: str


_GLOBS = "Globs as in .gitignore, from the repository's top. `!` excludes."
_OF_A_WRITE = ("adds", "removes", "text", "longer_than")
ACTIONS = {
    "run": Key(
        "words",
        "A shell command, or any of several. It matches through wrappers and runners (sudo, npx, "
        "uv run, python -m), with its options anywhere and with more arguments. `*` is any word.",
    ),
    "write": Key("words", f"Any change to a file: creating, editing, moving, deleting. {_GLOBS}"),
    "create": Key("words", f"Only making a new file. {_GLOBS}"),
    "delete": Key("words", f"Only deleting a file, or moving it away. {_GLOBS}"),
    "read": Key("words", f"Reading a file, with a tool or with a command such as cat. {_GLOBS}"),
    "stage": Key("words", f"Staging or committing a file. {_GLOBS}"),
    "commit": Key(
        {
            "message": Key("text", "The whole message, with its trailers."),
            "subject": Key("text", "The message's first line."),
            "paths": Key("words", f"One of its files. {_GLOBS}"),
        },
        "Making a commit. `{}` is any.",
    ),
    "branch": Key("text", "Making a branch with such a name."),
    "pull_request": Key(
        {
            "title": Key("text", "Its title."),
            "body": Key("text", "Its description."),
            "base": Key("text", "The branch that it targets, where the command names one."),
        },
        "Opening a pull request with `gh`. `{}` is any.",
    ),
    "tool": Key("words", "Calling another tool, such as `WebFetch` or `mcp__github__*`."),
}
MODIFIERS = {
    "with": Key("words", "For `run`: only if it has one of these options or arguments."),
    "without": Key("words", "For `run`: only if it has none of these options or arguments."),
    "except": Key("words", "For `run`: unless it is one of these commands."),
    "adds": Key(
        "regex", "For `write` and `create`: only if it brings in a match that was not there."
    ),
    "removes": Key("regex", "For `write`: only if it takes a match away."),
    "text": Key("text", "For `write` and `create`: only if it makes the whole file so."),
    "longer_than": Key("count", "For `write` and `create`: only if it grows past this many lines."),
    "on_branch": Key("text", "Only while such a branch is checked out."),
}
_TAKES = {"run": ("with", "without", "except"), "write": _OF_A_WRITE, "create": _OF_A_WRITE}
_TEXT_KEYS = ("adds", "removes", "text", "on_branch", "message", "subject", "title", "body", "base")
_VERBS = {"write": ["write", "delete"], "create": ["write"], "stage": ["stage", "commit"]}


def compile_patterns(written: object, field: str, may_finish: bool = False) -> list[Pattern]:
    """One pattern, a list of them, or None. A fault is named with its field."""
    items = written if isinstance(written, list | tuple) else [] if written is None else [written]
    try:
        if len(json.dumps(items, default=str)) > MAX_PATTERN_CHARS:
            raise BadInputError(f"it is longer than {MAX_PATTERN_CHARS:,} characters")
        return [_compiled(item, may_finish) for item in items]
    except BadInputError as error:
        raise BadInputError(f"`{field}`: {error}") from error


def compile_paths(globs: list[str] | tuple[str, ...]) -> Paths:
    meant = as_meant(globs)
    in_home = tuple(re.sub(r"^!?", r"\g<0>/", g) for g in meant if g.lstrip("!").startswith("~/"))
    own = tuple(glob for glob in meant if not glob.lstrip("!").startswith("~/"))
    anchored = (g.lstrip("/") for g in own if "/" in g.rstrip("/") and not g.startswith("!"))
    return {
        "globs": compile_scope(own or ("!*",)),
        "stems": [stem for glob in anchored if (stem := re.split(r"[*?\[]", glob)[0])],
        "in_home": compile_scope(in_home),
    }


def _compiled(written: object, may_finish: bool) -> Pattern:
    if written == "finish" and may_finish:
        return {"verbs": ["finish"], "said": "finish", "cues": []}
    if not isinstance(written, dict):
        raise BadInputError(f"a pattern is a mapping, such as {{run: git push}}, not {written!r}")
    given = _checked(written, ACTIONS | MODIFIERS)
    if len(named := [key for key in given if key in ACTIONS]) != 1:
        raise BadInputError(
            f"a pattern has exactly one of {listed(ACTIONS)}. Give several patterns as a list"
        )
    verb = named[0]
    if stray := given.keys() - {verb, "on_branch", *_TAKES.get(verb, ())}:
        raise BadInputError(f"`{min(stray)}` does not go with `{verb}`")
    pattern: Pattern = {
        "verbs": _VERBS.get(verb, [verb]),
        "said": in_words(verb, given),
        "cues": [],
    }
    details = given[verb] if verb in ("commit", "pull_request") else {}
    texts = {"name": given[verb]} if verb == "branch" else {}
    texts |= {k: v for k, v in (given | details).items() if k in _TEXT_KEYS}
    if texts:
        pattern["conditions"] = [_condition(name, text) for name, text in texts.items()]
    if "longer_than" in given:
        pattern["longer_than"] = given["longer_than"]
    if verb == "run":
        _add_commands(pattern, given)
    elif verb == "tool":
        pattern["tools"] = [name.split("*") for name in given[verb]]
    elif globs := details.get("paths") or (isinstance(given[verb], list) and given[verb]):
        pattern["paths"], pattern["creates"] = compile_paths(globs), verb == "create"
        literals = [
            max(each, key=len, default="") for each, _, holds in pattern["paths"]["globs"] if holds
        ]
        pattern["cues"] = literals if all(literals) and not pattern["paths"]["in_home"] else []
    if texts or details or verb in ("stage", "tool") or "longer_than" in given:
        pattern["mark"] = content_id(given)
    return pattern


def _add_commands(pattern: Pattern, given: dict[str, Any]) -> None:
    def extended(arguments: list[str]) -> list[str]:
        if len(arguments) * len(given["run"]) > MAX_PATTERN_ITEMS:
            raise BadInputError(f"it names more than {MAX_PATTERN_ITEMS} forms of a command")
        return [
            f"{more} {command}"
            if is_assignment(more) and more.partition("=")[0].isupper()
            else f"{command} {more}"
            for command in given["run"]
            for more in arguments
        ]

    named = extended(given.get("with", [""]))
    pattern["commands"] = list(map(command_pattern, named))
    allowed = [*extended(given.get("without", [])), *given.get("except", [])]
    pattern["but"] = list(map(command_pattern, allowed))
    pattern["cues"] = sorted(set(map(cue_of, pattern["commands"])))
    if not all(map(_is_kept_in_a_history, (*named, *allowed))):
        pattern["mark"] = content_id(given)


def _is_kept_in_a_history(command: str) -> bool:
    """That leaves out prose, secrets, and the arguments of what follows a pipe."""
    is_plain = set("'\"\\|").isdisjoint(command) and command.split()[0] not in TAKE_TEXT
    return is_plain and redact(command) == command


def _condition(name: str, text: str | dict[str, str]) -> Condition:
    regex = text if isinstance(text, str) else text["not"]
    compiled_regex(regex)
    cues = sorted(literals_of(regex))
    return {"on": name, "regex": regex, "wanted": isinstance(text, str), "cues": cues}


def _checked(written: dict[Any, Any], keys: Mapping[str, Key]) -> dict[str, Any]:
    """With every `words` as a list."""
    for name in written.keys() - keys.keys():
        near = get_close_matches(str(name), keys, 1)
        cure = f"Did you mean `{near[0]}`?" if near else f"The keys are {listed(keys, 'and')}"
        raise BadInputError(f"there is no key `{name}`. {cure}")
    return {name: _value(name, value, keys[name].form) for name, value in written.items()}


def _value(name: str, value: object, form: str | Mapping[str, Key]) -> object:
    if not isinstance(form, str):
        if isinstance(value, dict):
            return _checked(value, form)
        raise BadInputError(f"`{name}` takes a mapping of {listed(form, 'and')}, or {{}} for any")
    if form == "count":
        if type(value) is int and value >= 0:
            return value
        raise BadInputError(f"`{name}` takes a number of lines")
    if form == "words":
        items = list(value) if isinstance(value, list | tuple) else [value]
        if items and all(isinstance(item, str) and item.strip() for item in items):
            return items
        raise BadInputError(f"`{name}` takes text, or a list of texts. Put a number in quotes")
    negated = value.get("not") if isinstance(value, dict) and len(value) == 1 else None
    if (regex := negated if form == "text" and negated else value) and isinstance(regex, str):
        return value
    raise BadInputError(f"`{name}` takes a regular expression" + ", or {not: …}" * (form == "text"))
