"""Taking many things a few at a time."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import TypeVar

    T = TypeVar("T")


def batches(
    items: Iterable[T], most: int, weight: Callable[[T], int] = lambda _: 1
) -> Iterator[list[T]]:
    """Each weighs no more than `most`, unless one item alone does."""
    batch: list[T] = []
    room = most
    for item in items:
        if (size := weight(item)) > room and batch:
            yield batch
            batch, room = [], most
        batch.append(item)
        room -= size
    if batch:
        yield batch
