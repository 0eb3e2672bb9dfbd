"""A YAML file as text, lists and mappings, read as its author meant it."""

from copy import deepcopy
from functools import lru_cache
from pathlib import Path

import yaml

from rulewheel.errors import WrongCallError
from rulewheel.text.decode import decode
from rulewheel.text.yaml_text import plainly_laid_out

_LARGEST_FILE = 256 * 1024
# More than the largest file can spell out, so that only aliases of aliases reach it.
_MOST_VALUES = _LARGEST_FILE
_NULLS = ("", "~", "null", "Null", "NULL")


def name_of(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_mapping(file: Path) -> dict[str, object]:
    """Every value stays text, or `5:00` would be 300 and a project `007` 7. A null is empty."""
    if file.stat().st_size > _LARGEST_FILE:
        raise WrongCallError(f"{file} is larger than {_LARGEST_FILE // 1024} KiB")
    return deepcopy(_parsed(file, file.read_bytes()))


@lru_cache(maxsize=8)
def _parsed(file: Path, content: bytes) -> dict[str, object]:
    """A command asks about ten times."""
    text = plainly_laid_out(decode(content))
    try:
        document = _Reader().document(text)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        is_tab = "'\\t'" in (error.problem or "")
        cause = "YAML takes spaces here, not a tab" if is_tab else error.problem
        raise WrongCallError(f"{file}:{line}: {cause}") from error
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise WrongCallError(f"{file}:{line}: it holds a control character") from error
    except RecursionError as error:
        raise WrongCallError(f"{file} is nested too deeply") from error
    except (ValueError, OverflowError) as error:
        raise WrongCallError(f"{file} holds a \\U escape that is no character") from error
    if document and not isinstance(document, dict):
        raise WrongCallError(f"{file} must hold lines of the form `name: value`")
    return document if isinstance(document, dict) else {}


class _Reader:
    def __init__(self) -> None:
        self._values = 0

    def document(self, text: str) -> object:
        filled = [node for node in yaml.compose_all(text, yaml.BaseLoader) if not _is_null(node)]
        if len(filled) > 1:
            raise _fault(filled[1], "a second document starts here: remove the `---` above")
        return self._value(filled[0]) if filled else None

    def _value(self, node: yaml.Node) -> object:
        self._values += 1
        if self._values > _MOST_VALUES:
            raise _fault(node, "its aliases repeat too much")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item) for item in node.value if not _is_null(item)]
        return "" if _is_null(node) else node.value

    def _mapping(self, node: yaml.MappingNode) -> dict[str, object]:
        merged: dict[str, object] = {}
        own: dict[str, object] = {}
        names = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _fault(key, "a name must be plain text")
            if (name := name_of(key.value)) in names:  # PyYAML would let the last win in silence
                raise _fault(key, f"{name} is set twice")
            names.add(name)
            if key.value == "<<":
                merged = self._merged(value)
            else:
                own[key.value] = self._value(value)
        return merged | own

    def _merged(self, node: yaml.Node) -> dict[str, object]:
        merged: dict[str, object] = {}
        for part in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if not isinstance(mapping := self._value(part), dict):
                raise _fault(part, "<< takes a mapping, or a list of them")
            merged = mapping | merged
        return merged


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.style is None and node.value in _NULLS


def _fault(node: yaml.Node, cause: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=cause, problem_mark=node.start_mark)
