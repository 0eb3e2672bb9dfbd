"""Services that a command runs on its team's server, if its workspace has one.

Such a function takes the workspace first. Its other arguments and its result travel as JSON, by
their annotations, so the command is the same with a server and without.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, wraps
from importlib import import_module
from pkgutil import walk_packages
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, cast

from pydantic import Field, TypeAdapter
from pydantic_core import to_json

from rulewheel.domain.api_tokens import TokenRole
from rulewheel.domain.values import invalid_as
from rulewheel.errors import BadInputError, OutageError
from rulewheel_app import services
from rulewheel_app.services.workspace import Workspace

P = ParamSpec("P")
R = TypeVar("R")
# For a limit or an offset, which the databases take only within bounds.
Count = Annotated[int, Field(ge=0, le=10**9)]


@dataclass(frozen=True)
class Served:
    function: Callable[..., Any]
    role: TokenRole
    changes_rules: bool

    def request(self, *args: object, **kwargs: object) -> bytes:
        given = inspect.signature(self.function).bind(None, *args, **kwargs).arguments
        return to_json({name: given[name] for name in self._parameters if name in given})

    def answer(self, workspace: Workspace, given: Mapping[str, object]) -> bytes:
        try:
            inspect.signature(self.function).bind(workspace, **given)
        except TypeError as error:
            raise BadInputError(f"{error}: is the command of another release?") from error
        with invalid_as(BadInputError):
            values = {name: self._parameters[name].validate_python(given[name]) for name in given}
        return self._result.dump_json(self.function(workspace, **values))

    def result_in(self, answer: bytes) -> Any:
        with invalid_as(OutageError, "the server's answer cannot be read, so upgrade both alike: "):
            return self._result.validate_json(answer)

    @cached_property
    def _parameters(self) -> dict[str, TypeAdapter[Any]]:
        _, *own = inspect.signature(self.function).parameters.values()
        return {one.name: TypeAdapter(one.annotation) for one in own}

    @cached_property
    def _result(self) -> TypeAdapter[Any]:
        return TypeAdapter(inspect.signature(self.function).return_annotation)


_SERVED: dict[str, Served] = {}


@cache
def all_served() -> Mapping[str, Served]:
    """By name. A service is known only once its module has been imported."""
    for module in walk_packages(services.__path__, f"{services.__name__}."):
        if not module.name.endswith("__main__"):
            import_module(module.name)
    return _SERVED


def served(
    role: TokenRole, changes_rules: bool = False
) -> Callable[[Callable[Concatenate[Workspace, P], R]], Callable[Concatenate[Workspace, P], R]]:
    """`role` is what a token needs."""

    def mark(
        function: Callable[Concatenate[Workspace, P], R],
    ) -> Callable[Concatenate[Workspace, P], R]:
        service = _SERVED[function.__name__] = Served(function, role, changes_rules)

        @wraps(function)
        def call(workspace: Workspace, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if workspace.server is None:
                return function(workspace, *args, **kwargs)
            answer = workspace.server(function.__name__, service.request(*args, **kwargs))
            return cast("R", service.result_in(answer))

        return call

    return mark
