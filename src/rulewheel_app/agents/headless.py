"""One question to an agent's client, with no tools, no hooks and no MCP servers."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Scratch:
    """The empty folder that the client runs in. `output_of` runs it with other arguments."""

    folder: Path
    output_of: Callable[[list[str]], str]

    def file(self, name: str, text: str) -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        return str(path)


@dataclass(frozen=True)
class Launch:
    """The question follows on standard input."""

    arguments: list[str]
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reply:
    """`text` is the client's reason if it `failed`. `tokens` is 0 if it gave no count."""

    text: str
    tokens: int = 0
    failed: bool = False


def objects_in(output: str) -> Iterator[dict[str, Any]]:
    """The JSON objects that start a line, among whatever else a client prints."""
    decoder, start = json.JSONDecoder(), 0
    for line in output.split("\n"):
        if line.startswith(("{", "[{")):
            with suppress(ValueError):
                found = decoder.raw_decode(output, start)[0]
                yield from found if isinstance(found, list) else [found]
        start += len(line) + 1
