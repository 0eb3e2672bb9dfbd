"""A dataclass for what the hook loads, which has no time to import `dataclasses`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import dataclass_transform

    @dataclass_transform(eq_default=False)
    class Record: ...

else:

    class Record:
        def __init_subclass__(cls):
            cls._fields = {name: vars(cls).get(name) for name in cls.__annotations__}
            cls._required = cls._fields.keys() - vars(cls).keys()

        def __init__(self, *values, **named):
            given = dict(zip(self._fields, values, strict=False), **named) if values else named
            if not self._required <= given.keys() <= self._fields.keys():
                raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}")
            self.__dict__ = self._fields | given
