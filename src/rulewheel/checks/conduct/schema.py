"""The JSON Schema of action patterns and episodes, as types for the fields of a check."""

from collections.abc import Mapping
from typing import Annotated, Any

from typing_extensions import TypeAliasType

from rulewheel.checks.conduct.episodes import STEPS
from rulewheel.checks.conduct.pattern_language import ACTIONS, MODIFIERS, Key

Schema = dict[str, Any]
_TEXT = {"type": "string"}
_REGEX = _TEXT | {"format": "regex"}


class Described:
    """Adds to a field's JSON Schema. Compiling checks the values, and words its own refusals."""

    def __init__(self, description: str, **schema: Any) -> None:
        self._schema = schema | {"description": description}

    def __get_pydantic_json_schema__(self, field: object, handler: Any) -> Schema:
        return dict(handler(field)) | self._schema


def _one_or_more(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "array", "items": schema, "minItems": 1}]}


def _mapping(properties: Mapping[str, Schema], **more: Any) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def _of_keys(keys: Mapping[str, Key]) -> Schema:
    forms = {
        "words": _one_or_more(_TEXT),
        "regex": _REGEX,
        "text": {"anyOf": [_REGEX, _mapping({"not": _REGEX}, required=["not"])]},
        "count": {"type": "integer", "minimum": 0},
    }
    return _mapping(
        {
            name: (forms[form] if isinstance(form, str) else _of_keys(form)) | {"description": said}
            for name, (form, said) in keys.items()
        }
    )


_STEP = {
    "anyOf": [
        _TEXT,
        *(
            _mapping(
                {key: _TEXT if key != "exit" else {"type": "integer"} for key in (name, *others)},
                required=[name],
            )
            for name, others in STEPS.items()
        ),
    ]
}
_PATTERN = Described(
    "One action, with what narrows it. Regular expressions are RE2's, with no look-around. They "
    "match anywhere, `^` and `$` at each line, and `(?i)` ignores case. `{not: R}` has no match.",
    **_of_keys(ACTIONS | MODIFIERS),
    oneOf=[{"required": [name]} for name in ACTIONS],
)
_EPISODE = Described(
    "One step of an agent, or a list of steps of which the last is judged. Text is a shell "
    'command, but "finish" is the end of the turn. `write` makes a new file, and `edit` changes '
    "one that exists. A command succeeds unless it has an `exit`.",
    **_one_or_more(_STEP),
)
ActionPattern = TypeAliasType("ActionPattern", Annotated[Any, _PATTERN])
Episode = TypeAliasType("Episode", Annotated[Any, _EPISODE])
Patterns = ActionPattern | list[ActionPattern]
Stops = Annotated[tuple[Episode, ...], Described("Episodes that it must stop. Give at least one.")]
Allows = Annotated[tuple[Episode, ...], Described("Near misses that it must allow. At least one.")]
