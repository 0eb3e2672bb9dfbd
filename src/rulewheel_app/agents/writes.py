"""What a tool call would make of a file, whichever tool it is."""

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


def editors_writes(call: ToolCall) -> list[Write]:
    if not (call.writes and call.path):
        return []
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
