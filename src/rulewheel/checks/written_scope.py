"""A scope as people write it, turned into the plain .gitignore globs that they mean."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from rulewheel.errors import BadInputError
from rulewheel.limits import MAX_SCOPE_GLOBS

_CHOICE = re.compile(r"(?<!\\)\{((?:\\.|[^\\{},]|(?!))*+(?:,(?:\\.|[^\\{},]|(?!))*+|(?!))++)\}")
_QUOTED = r"""(?:"[^"]++"|'[^']++')"""
_TOKEN = re.compile(r"\\.|\[[^]]*+\]|.", re.DOTALL)
# A route's parameter in a file name, as in `[id]`, `[...slug]` and `[[lang]].tsx`.
_PARAMETER = re.compile(r"(\[\[?(?:\.\.\.)?(?!(?:\w-\w)+_?\])\w[\w=-]+\]\]?)((?:\.[^*?\[]*)?)")


def as_meant(scope: Iterable[str]) -> tuple[str, ...]:
    """Lists and braces are spelled out, and `./` is the top. Doing it again changes nothing."""
    globs = (glob for written in scope for item in _listed(written) for glob in _globs(item))
    found = list(islice(globs, MAX_SCOPE_GLOBS + 1))
    if len(found) > MAX_SCOPE_GLOBS:
        raise BadInputError(f"the scope has more than {MAX_SCOPE_GLOBS} globs")
    # Of two that are equal the later stands, as it does in .gitignore.
    return tuple(reversed(dict.fromkeys(reversed(found))))


def _listed(written: str) -> list[str]:
    """Commas or spaces part a list, unless they are plainly within a name."""
    if re.fullmatch(rf"\[?(?:\s*+{_QUOTED}\s*+,?|(?!))++\]?", written):  # as in JSON or YAML
        return [quoted[1:-1] for quoted in re.findall(_QUOTED, written)]
    items, depth = [""], 0
    for token in _TOKEN.findall(written):
        depth = max(0, depth + (token == "{") - (token == "}"))
        if token == "," and not depth:
            items.append("")
        elif not (depth and token == " " and items[-1].endswith(",")):
            items[-1] += token
    words = [word for item in items for word in item.split()]
    are_globs = all("*" in word or word.endswith("/") for word in words)
    return words if are_globs or all(len(item.split()) <= 1 for item in items) else [written]


def _globs(item: str) -> Iterator[str]:
    if choice := _CHOICE.search(item):
        for option in re.split(r"(?<!\\),", choice[1]):
            yield from _globs(item[: choice.start()] + option + item[choice.end() :])
        return
    sign, glob = ("!", item[1:]) if item.startswith("!") else ("", item)
    glob = "**" if re.fullmatch(r"\.?/|\.", glob) else re.sub(r"^(?:\./+)+", "/", glob)
    if "/" in glob[1:].rstrip("/") and item.lstrip("!").startswith("./"):
        glob = glob[1:]  # the slash within anchors it already
    if not glob:
        return
    *folders, name = glob.split("/")
    folders = [_literal(folder) for folder in folders]
    # `[ab].py` may as well be a class of letters, so a file's name is read both ways.
    names = [_literal(name), *([name] if re.fullmatch(r"\[\w+\]\..*", name) else [])]
    yield from (sign + "/".join([*folders, one]) for one in names)


def _literal(name: str) -> str:
    found = _PARAMETER.fullmatch(name)
    return re.sub(r"[\[\]]", r"\\\g<0>", found[1]) + found[2] if found else name


def whole_scope(scope: tuple[str, ...], old: tuple[str, ...]) -> tuple[str, ...]:
    """As an edit must give it to replace `old`, to which exclusions alone would be added."""
    only_excludes = scope and all(glob.startswith("!") for glob in scope)
    return ("**", *scope) if only_excludes and old else scope
