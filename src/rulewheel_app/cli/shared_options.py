"""Options that several commands take, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

from rulewheel.errors import BadInputError, WrongCallError


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees the fields of each parameter that is a dataclass, in that parameter's place."""
    own = inspect.signature(command).parameters.values()
    groups = {p.name: p.annotation for p in own if hasattr(p.annotation, "__dataclass_fields__")}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command, assigned=("__name__", "__doc__"))
    def run(**given: Any) -> None:
        made = {n: groups[n](**{field: given.pop(field) for field in fields[n]}) for n in groups}
        command(**given, **made)

    spread = [each for p in own for each in fields.get(p.name, {p.name: p}).values()]
    vars(run)["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in spread])
    run.__annotations__ = {p.name: p.annotation for p in spread}
    return run


def date_in(since: str | None) -> datetime | None:
    from rulewheel_app.sources.files.dates import parse_date

    try:
        return parse_date(since, None) if since else None
    except BadInputError as error:
        raise WrongCallError(f"--since takes a date like 2025-01-31: {error}") from error
