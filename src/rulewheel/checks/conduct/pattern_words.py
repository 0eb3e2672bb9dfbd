"""An action pattern in words, as a verb and what follows it: "run `git push` with `-f`"."""

import re
from collections.abc import Iterable
from typing import Any

_VERBS = {
    "run": "run {}",
    "write": "change {}",
    "create": "create {}",
    "delete": "delete or move {}",
    "read": "read {}",
    "stage": "stage or commit {}",
    "tool": "call {}",
    "commit": "make a commit",
    "pull_request": "open a pull request",
    "branch": "make a branch whose name {}",
}
_MODIFIERS = {
    "with": " with {}",
    "without": " without {}",
    "except": ", other than as {}",
    "adds": " by adding text that {}",
    "removes": " by removing text that {}",
    "text": " so that its text {}",
    "longer_than": " so that it grows past {} lines",
    "paths": " that includes {}",
    **{name: f" whose {name} {{}}" for name in ("message", "subject", "title", "body", "base")},
    "on_branch": " on a branch whose name {}",
}
_STEPS = {
    "run": "{}",
    "write": "write {}",
    "edit": "edit {}",
    "read": "read {}",
    "tool": "call {}",
    "exit": " (exit {})",
    "content": " with {}",
    "old": " from {}",
    "new": " to {}",
}
_PATHS = ("write", "create", "delete", "read", "stage", "paths")


def in_words(verb: str, given: dict[str, Any]) -> str:
    details = given[verb] if verb in ("commit", "pull_request") else {}
    more = {name: value for name, value in (details | given).items() if name != verb}
    said = _VERBS[verb].format(
        "" if verb in ("commit", "pull_request") else _said(verb, given[verb])
    )
    starts = set[str]()
    for name in sorted(more, key=list(_MODIFIERS).index):
        words = _MODIFIERS[name].format(_said(name, more[name]))
        start = words.split()[0].removesuffix("out")
        said += " and" * (start in starts) + words
        starts.add(start)
    return said


def does(said: str) -> str:
    """A pattern's words after "an agent": "runs `git push`"."""
    verbs = re.match(r"\w+( or \w+)?", said)
    assert verbs
    done = re.sub(r"(?<!\bor)(?<=\w)\b", "s", verbs[0]).replace("finishs", "finishes")
    return done + said[verbs.end() :]


def step_in_words(step: dict[str, Any]) -> str:
    given = ((name, _code(v) if isinstance(v, str) else v) for name, v in step.items() if v)
    ordered = sorted(given, key=lambda pair: list(_STEPS).index(pair[0]))
    return "".join(_STEPS[name].format(value) for name, value in ordered) or "finish"


def listed(items: Iterable[str], joint: str = "or", quote: bool = True) -> str:
    *most, last = map(_code, items) if quote else items
    return f"{', '.join(most)} {joint} {last}" if most else last


def _said(name: str, value: Any) -> str:
    if isinstance(value, dict):
        return f"does not match {_code(value['not'])}"
    if not isinstance(value, list):
        return f"matches {_code(value)}" if isinstance(value, str) else str(value)
    if name not in _PATHS:
        return listed(value)
    but = [glob[1:] for glob in value if glob.startswith("!")]
    globs = [glob for glob in value if not glob.startswith("!") and glob not in ("*", "**", "**/*")]
    # Told to "create `db/`", an agent would make the folder.
    if name == "create" and globs:
        named = (f"{'a file in ' * glob.endswith('/')}{_code(glob)}" for glob in globs)
        said = listed(named, quote=False)
    else:
        said = listed(globs) if globs else "a file"
    return said + (f" (but not {listed(but)})" if but else "")


def _code(text: str) -> str:
    text = " ".join(text.splitlines())
    return f"`` {text} ``" if "`" in text else f"`{text}`"
