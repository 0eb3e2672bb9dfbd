"""What a tool call would make of a file, whichever tool it is."""

import json

from rulewheel_app.agents.hook_messages import ToolCall, text_in
from rulewheel_app.local.private_files import Json


class Write:
    """`source` is where the file is now, if the call moves it."""

    def __init__(self, path: str, source: str = "") -> None:
        self.path = path
        self.source = source or path

    def applied(self, before: str) -> str | None:
        """None if the call does not fit the file as it is."""
        raise NotImplementedError

    def sides(self) -> tuple[str, str]:
        """The text that the call itself says it replaces, and its replacement."""
        raise NotImplementedError


class WholeFile(Write):
    def __init__(self, path: str, content: str, original: str = "") -> None:
        super().__init__(path)
        self._sides = _plain(original), _plain(content)

    def applied(self, before: str) -> str:
        return self._sides[1]

    def sides(self) -> tuple[str, str]:
        return self._sides


class Replacements(Write):
    def __init__(self, path: str, edits: list[Json]) -> None:
        super().__init__(path)
        self._edits = [
            (
                _plain(text_in(edit, "old_string")),
                _plain(text_in(edit, "new_string")),
                -1 if edit.get("replace_all") or edit.get("allow_multiple") else 1,
            )
            for edit in edits
        ]

    def applied(self, before: str) -> str | None:
        for old, new, count in self._edits:
            if old not in before:
                return None
            before = before.replace(old, new, count if old else 1)
        return before

    def sides(self) -> tuple[str, str]:
        olds, news = ([edit[side] for edit in self._edits] for side in (0, 1))
        return "\n".join(map(str, olds)), "\n".join(map(str, news))


class CellEdit(Write):
    """It replaces, inserts or deletes one cell of a notebook."""

    def __init__(self, path: str, given: Json) -> None:
        super().__init__(path)
        self._cell, self._kind = text_in(given, "cell_id"), text_in(given, "cell_type")
        self._mode = text_in(given, "edit_mode") or "replace"
        self._text = "" if self._mode == "delete" else _plain(text_in(given, "new_source"))

    def applied(self, before: str) -> str | None:
        try:
            notebook = json.loads(before)
            cells, inserts = notebook["cells"], self._mode == "insert"
            at = self._index(cells) + inserts if self._cell else 0
            old = {"cell_type": "code"} if inserts or at == len(cells) else cells[at]
            new = old | {"cell_type": self._kind or old["cell_type"], "source": self._text}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        cells[at : at + (not inserts)] = [new] * (self._mode != "delete")
        return _plain(json.dumps(notebook, indent=1, ensure_ascii=False))

    def sides(self) -> tuple[str, str]:
        return "", "" if self._kind == "markdown" else self._text

    def _index(self, cells: list[Json]) -> int:
        """A cell with no id of its own goes by its place, as in `cell-3`."""
        ids = [cell.get("id") for cell in cells]
        return ids.index(self._cell) if self._cell in ids else int(self._cell.removeprefix("cell-"))


def editors_writes(call: ToolCall) -> list[Write]:
    if not (call.writes and call.path):
        return []
    if "notebook_path" in call.input:
        return [CellEdit(call.path, call.input)]
    edits = call.input.get("edits") or ([call.input] if "new_string" in call.input else None)
    if isinstance(edits, list):
        return [Replacements(call.path, [edit for edit in edits if isinstance(edit, dict)])]
    if not any(isinstance(call.input.get(name), str) for name in ("content", "contents")):
        return []  # a shape that is not known here, which must not pass for an empty file
    original = text_in(call.response, "originalFile") if isinstance(call.response, dict) else ""
    return [WholeFile(call.path, text_in(call.input, "content", "contents"), original)]


def _plain(text: str) -> str:
    """JSON can carry half a surrogate pair, which no parser takes."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").encode(errors="replace").decode()
