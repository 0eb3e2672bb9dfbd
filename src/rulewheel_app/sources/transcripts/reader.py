"""A transcript of any kind, as a stream of messages."""

import errno
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from rulewheel.limits import MAX_ROW_BYTES
from rulewheel.text.decode import text_stream
from rulewheel_app.agents import all_agents, opencode
from rulewheel_app.agents.chat_messages import ChatRows, Message
from rulewheel_app.local.private_files import Json
from rulewheel_app.sources.transcripts.compressed import opened
from rulewheel_app.sources.transcripts.specstory import is_specstory, read_specstory

CHAT_WRITERS = f"{', '.join(a.title for a in all_agents() if a.chat_rows())}, OpenCode or SpecStory"
_OPENING_LINES = 50
_OPENING_CHARS = 400
_LARGEST_EXPORT = 256 * 1024 * 1024
Lines = Iterable[tuple[int, str]]


class Transcript:
    """Its content says which kind it is. The attributes are true once it has been read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recognized = False
        self.is_specstory = False
        self.damaged_lines = 0

    def messages(self) -> Iterator[Message]:
        lines = self._lines()
        opening = list(islice(lines, _OPENING_LINES))
        if export := self._export(opening):
            self.recognized = True
            yield from opencode.read_export(export)
            return
        if any(is_specstory(line) for _, line in opening):
            self.recognized = self.is_specstory = True
            yield from read_specstory(chain(opening, lines), self.path.name)
            return
        kinds = _kinds()
        for number, row in self._rows(chain(opening, lines)):
            if kind := next((one for one in kinds if one.recognizes(row)), None):
                self.recognized = True
                yield from kind.read(number, row)

    def folder(self) -> Path | None:
        """The one that the agent was started in."""
        kinds = _kinds()
        for _, row in self._rows(self._lines()):
            if folder := next(filter(None, (kind.started_in(row) for kind in kinds)), ""):
                return Path(folder)
        return None

    def _export(self, opening: list[tuple[int, str]]) -> Json | None:
        """OpenCode's is one document, and has to be read whole."""
        text = "".join(line[:_OPENING_CHARS] for _, line in opening)
        if not (start := opencode.EXPORT_START.match(text)):
            return None
        with opened(self.path) as binary:
            text = text_stream(binary).read(_LARGEST_EXPORT)
        try:
            export = json.loads(text[start.end() :], strict=False)
        except (ValueError, RecursionError) as error:
            raise OSError(errno.EIO, "its JSON is damaged, cut short or over 256 MiB") from error
        return dict(export) if "messages" in export else None

    def _lines(self) -> Iterator[tuple[int, str]]:
        with opened(self.path) as binary:
            text, number = text_stream(binary), 0
            while line := text.readline(MAX_ROW_BYTES):
                number += 1
                if len(line) < MAX_ROW_BYTES:
                    yield number, line.removeprefix("\ufeff")
                    continue
                self.damaged_lines += 1
                while line and not line.endswith("\n"):
                    line = text.readline(MAX_ROW_BYTES)

    def _rows(self, lines: Lines) -> Iterator[tuple[int, Json]]:
        """A damaged line is counted and never kept: it may hold any prompt."""
        for number, line in lines:
            try:
                row = json.loads(line, strict=False)
            except (ValueError, RecursionError):
                # With no line end, the agent may still be writing it.
                self.damaged_lines += line.endswith("\n") and not line.isspace()
                continue
            if isinstance(row, dict):
                yield number, row


def _kinds() -> list[ChatRows]:
    return [rows for agent in all_agents() if (rows := agent.chat_rows())]
