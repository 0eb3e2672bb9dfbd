"""YAML that people write and review."""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import yaml

from rulewheel.errors import BadInputError

_DEEPEST = 100
# By a part of the parser's own message.
_CAUSES = {
    "escape": "a backslash between double quotes has a meaning of its own",
    "quoted scalar": "a quote is not closed",
    "flow": "a bracket is not closed, or a comma is missing",
    "mapping values": "a line has a second colon, or is indented too far",
    "tab": "a line is indented with a tab",
    "any token": "a value starts with a special character, or a line with a tab",
    "alias": "a value starts with `*`",
    "tag": "a value starts with `!`",
    "simple key": "a line lacks its colon",
    "unhashable": "braces stand where a name should",
    "block": "a line is not indented like its neighbours, or text follows a closing quote",
}
_FENCED = re.compile(r"(?P<above>\s*+)(`{3,}+|~{3,}+)\w*+[ \r]*+(?P<within>\n.*\n)\2", re.DOTALL)
_UP_TO_THE_VALUE = re.compile(r"^[ \xa0-]*+(?:[\w-]++:[ \xa0]*+)?", re.MULTILINE)
if TYPE_CHECKING:
    _SafeLoader = yaml.SafeLoader
else:
    _SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class _RepeatedNameError(Exception):
    """PyYAML and `json` would let the last value win in silence."""


class _Loader(_SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        _each_once([(k.value, v) for k, v in node.value if isinstance(k, yaml.ScalarNode)])
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        is_plain = data.replace("\n", "").isprintable()
        style = '"' if not is_plain else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(value: object) -> str:
    """A line is never folded, so a change shows on that line alone."""
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 2**20}
    return str(yaml.dump(json.loads(json.dumps(value)), Dumper=_Dumper, **options))


def yaml_documents(text: str, name: str, longest: int) -> list[Any]:
    """Those that are not empty. Raises BadInputError."""
    if len(text) > longest:
        raise BadInputError(f"{name} must be under {longest // 1024:,} KiB")
    text = plainly_laid_out(text)
    try:
        # PyYAML refuses JSON's tabs, and reads an escaped emoji as two halves.
        with suppress(ValueError, RecursionError):
            if document := json.loads(text, object_pairs_hook=_each_once):
                return [document]
        _require_plain(text, name)
        return [document for document in yaml.load_all(text, _Loader) if document]
    except _RepeatedNameError as error:
        raise BadInputError(
            f"{name} gives `{error}` twice. Keep one, with several values as a list"
        ) from error
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f" at line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise BadInputError(
            f"{name} is not YAML{place}: {_cause(error)}. "
            "A glob, a regular expression or text with a colon goes in single quotes, as in '*.py'"
        ) from error
    except yaml.YAMLError as error:
        raise BadInputError(f"{name} is not YAML: it holds a control character") from error
    except (ValueError, OverflowError, LookupError, AttributeError) as error:
        # PyYAML lets these out for a date, a number or an escape that cannot be.
        raise BadInputError(f"{name} has a value that must go in single quotes") from error


def _cause(error: yaml.MarkedYAMLError) -> str:
    said = f"{error.context} {error.problem}"
    found = (cause for sign, cause in _CAUSES.items() if sign in said)
    return next(found, "something there is out of place")


def plainly_laid_out(text: str) -> str:
    """Without a chat's code fence, a web page's no-break spaces, or the end mark of DOS."""
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced["above"] + fenced["within"]
    if "\xa0" in text:
        text = _UP_TO_THE_VALUE.sub(lambda layout: layout[0].replace("\xa0", " "), text)
    return text.rstrip("\x1a")


def _each_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise _RepeatedNameError(Counter(name for name, _ in pairs).most_common(1)[0][0])
    return mapping


def _require_plain(text: str, name: str) -> None:
    """Aliases can multiply a text, and nesting overflows the loader's stack."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent):
            raise BadInputError(f"{name} may hold no YAML alias: put a leading `*` in quotes")
        if depth > _DEEPEST:
            raise BadInputError(f"{name} is nested too deeply")
