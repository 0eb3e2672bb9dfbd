"""A dataclass for what the hook loads, which has no time to import `dataclasses`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import dataclass_transform

    @dataclass_transform(eq_default=False)
    class Record: ...

else:

    class Record:
        def __init__(self, *values, **named):
            fields, defaults = type(self).__annotations__, vars(type(self))
            given = dict(zip(fields, values, strict=False), **named)
            if given.keys() - fields.keys() or fields.keys() - given.keys() - defaults.keys():
                raise TypeError(f"{type(self).__name__} takes {', '.join(fields)}")
            vars(self).update({name: given.get(name, defaults.get(name)) for name in fields})
