"""The fixed patterns, kept compiled between firings: compiling takes longer than the searches.

`re` has no public way to do so. What does not give exactly `re.compile`'s pattern is not kept.
"""

from __future__ import annotations

import marshal
import re
import sys
from contextlib import suppress
from functools import cached_property
from zlib import crc32

from rulewheel.text import fixed_pattern
from rulewheel_app.local.private_files import read_bytes, write_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_KEPT = 500
_SEAL_BYTES = 4


class KeptPatterns:
    def __init__(self, file: str) -> None:
        self._file = file
        self._has_grown = False

    def __enter__(self) -> None:
        vars(fixed_pattern)["compiler"] = self._compile

    def __exit__(self, *_: object) -> None:
        fixed_pattern.compiler = re.compile
        if self._has_grown:
            data = marshal.dumps(dict(list(self._programs.items())[-_MOST_KEPT:]))
            with suppress(OSError):
                write_bytes(self._file, _seal(data) + data)

    @cached_property
    def _programs(self) -> dict[tuple[str, int], bytes]:
        with suppress(OSError):
            data = memoryview(read_bytes(self._file))
            if data[:_SEAL_BYTES] == _seal(data[_SEAL_BYTES:]):
                return dict(marshal.loads(data[_SEAL_BYTES:]))
        return {}

    def _compile(self, pattern: str, flags: int) -> re.Pattern[str]:
        if program := self._programs.get((pattern, int(flags))):
            return _loaded(pattern, program)
        compiled = re.compile(pattern, flags)
        with suppress(AttributeError, KeyError, TypeError, ValueError, RuntimeError):
            if _loaded(pattern, program := _program_of(compiled, int(flags))) == compiled:
                self._programs[pattern, int(flags)] = program
                self._has_grown = True
        return compiled


def _seal(data: bytes | memoryview) -> bytes:
    """A damaged file, or another Python's, could let a secret past redaction."""
    return crc32(data, crc32(sys.version.encode())).to_bytes(_SEAL_BYTES)


def _program_of(compiled: re.Pattern[str], flags: int) -> bytes:
    inner: Any = re
    code = inner._compiler._code(inner._parser.parse(compiled.pattern, flags), flags)
    numbers = dict(compiled.groupindex)
    names = {number: name for name, number in numbers.items()}
    by_number = tuple(map(names.get, range(compiled.groups + 1)))
    return marshal.dumps((compiled.flags, [*map(int, code)], compiled.groups, numbers, by_number))


def _loaded(pattern: str, program: bytes) -> re.Pattern[str]:
    compiled: re.Pattern[str] = sys.modules["_sre"].compile(pattern, *marshal.loads(program))
    return compiled
