"""Lists, a page at a time."""

from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel

T = TypeVar("T")


class Items(BaseModel, Generic[T]):
    items: list[T]
    total: int


class Page(Items[T], Generic[T]):
    page: int
    page_size: int


@dataclass(frozen=True)
class _Paging:
    page: Annotated[int, Query(ge=1, le=1_000_000)] = 1
    page_size: Annotated[int, Query(ge=1, le=500)] = 20

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.page_size

    def of(self, items: list[T], total: int) -> Page[T]:
        return Page(items=items, total=total, page=self.page, page_size=self.page_size)


Paging = Annotated[_Paging, Depends(_Paging)]
