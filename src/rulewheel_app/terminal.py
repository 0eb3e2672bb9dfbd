"""Output. Data goes to stdout and all else to stderr. Users' text is never markup."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from pydantic import BaseModel

M = TypeVar("M", bound="BaseModel")
SHORT_ID = 8
# Controls, line separators, marks that reorder text, and the stand-ins for undecodable bytes.
_UNSAFE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line that cannot drive the terminal."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def visible(text: str) -> str:
    """The same, but it keeps its lines."""
    return "\n".join(map(inert, text.replace("\r\n", "\n").split("\n")))


def say(message: str) -> None:
    with suppress(OSError):  # in one log the two streams keep their order; `main` meets a failure
        sys.stdout.flush()
    print(inert(message), file=sys.stderr, flush=True)


def in_terminal() -> bool:
    """Whether a person can be asked."""
    return sys.stdin.isatty() and sys.stderr.isatty()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, default=str))


def print_model(model: "BaseModel") -> None:
    print_json(model.model_dump(mode="json"))


def print_items(models: Sequence["BaseModel"], total: int | None = None) -> None:
    items = [model.model_dump(mode="json") for model in models]
    print_json({"items": items, "total": len(items) if total is None else total})


def print_list(
    models: Sequence[M], as_json: bool, header: str, row: Callable[[M], Iterable[object]], none: str
) -> None:
    """`header` has commas between the headings. `none` is said in place of an empty table."""
    if as_json:
        print_items(models)
    elif models:
        print_table(header.split(", "), map(row, models))
    else:
        say(none)


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """The last column is never padded or cut."""
    cells = [[inert(" ".join(str(cell).split())) for cell in row] for row in (header, *rows)]
    widths = [max(len(row[index]) for row in cells) for index in range(len(header) - 1)]
    for row in cells:
        print("  ".join([*map(str.ljust, row, widths), row[-1]]))
