"""Making a rule from its class and its parameters, which a settings file gives as text."""

import inspect
import json
from collections.abc import Mapping
from inspect import Parameter
from typing import Any, cast

from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from rulewheel.domain.values import explain
from rulewheel.errors import WrongCallError
from rulewheel.meta.nearest_name import no_such
from rulewheel.meta.verdicts import MetaRule

_BY_NAME = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
_FINITE = ConfigDict(allow_inf_nan=False)


def build(rule: object, params: Mapping[str, Any]) -> MetaRule:
    """From a class or an instance. Nothing else is called, whatever a settings file names."""
    if not callable(getattr(rule, "evaluate", None)):
        raise WrongCallError("it is no meta rule: it has no `evaluate` method")
    if not isinstance(rule, type):
        if params:
            raise WrongCallError("it is an instance, and only a class takes params")
        return cast("MetaRule", rule)
    parameters = _signature(rule).parameters.values()
    named = {one.name: one for one in parameters if one.kind in _BY_NAME}
    takes_any = any(one.kind is Parameter.VAR_KEYWORD for one in parameters)
    if (unknown := params.keys() - named.keys()) and not takes_any:
        raise WrongCallError(no_such("parameter", min(unknown), named))
    for name, parameter in named.items():
        if parameter.default is Parameter.empty and name not in params:
            raise WrongCallError(f"it needs the parameter {name}")
    values = {name: _typed(value, named.get(name)) for name, value in params.items()}
    return cast("MetaRule", rule(**values))


def _signature(rule: type) -> inspect.Signature:
    # Without a constructor of its own, a subclass of the protocol would seem to take anything.
    if cast("Any", rule).__init__ is MetaRule.__init__:
        return inspect.Signature()
    try:
        return inspect.signature(rule, eval_str=True)
    except NameError:  # an annotation that only a type checker can resolve
        return inspect.signature(rule)


def _typed(value: object, parameter: Parameter | None) -> object:
    """By the annotation, else by the default's type, else as the text reads."""
    if parameter is None:
        return _as_it_reads(value)
    kind = parameter.annotation
    if kind is Parameter.empty or isinstance(kind, str):
        if not isinstance(parameter.default, str | bool):
            return _as_it_reads(value)
        kind = type(parameter.default)
    if kind in (Any, object, dict, list):
        return _as_it_reads(value)
    try:
        # Within a tuple, since a model or a dataclass would refuse the configuration.
        return TypeAdapter(tuple[kind], config=_FINITE).validate_python((value,))[0]  # type: ignore[valid-type]
    except ValidationError as error:
        cause = explain(error).removeprefix("0").lstrip(":. ")
        raise WrongCallError(f"the parameter {parameter.name} is wrong: {cause}") from error
    except PydanticUserError as error:
        raise WrongCallError(f"a setting cannot give the parameter {parameter.name}") from error


def _as_it_reads(value: object) -> object:
    if isinstance(value, list):
        return [_as_it_reads(item) for item in value]
    if isinstance(value, dict):
        return {key: _as_it_reads(item) for key, item in value.items()}
    try:
        return json.loads(value, parse_constant=str) if isinstance(value, str) else value
    except ValueError:
        return value
