"""The hooks and the MCP entry, in the agents' JSON files."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rulewheel.errors import BadInputError
from rulewheel.text.jsonc import JsonNode, parse
from rulewheel_app.installing.json_edits import append, emptied, remove, space_within
from rulewheel_app.installing.parts import Outline, starts_our_server

_HOOKS, _SERVERS, _VERSION, _NAME = "hooks", "mcpServers", "version", "rulewheel"
_OUR_COMMAND = re.compile(r"(?<![\w-])rulewheel-hook(?![\w-])")


@dataclass(frozen=True)
class _Installed:
    """`entry` is what goes, and `parent` holds it: a group that others share stays."""

    event: str
    matcher: object
    parent: JsonNode
    entry: JsonNode


@dataclass(frozen=True)
class Hooks:
    """A `flat` list's file has a version. Otherwise the hooks are grouped by matcher."""

    events: Sequence[tuple[str, str | None]]
    handler: Mapping[str, object]
    flat: bool = False
    what: str = "hooks"

    def added(self, text: str) -> str:
        """One of ours that a person has tuned, say with a full path, is kept as it is."""
        while stale := self._stale(text):
            text = _pruned(remove(text, stale.parent, stale.entry), {}, _HOOKS, stale.event)
        present = [(found.event, found.matcher) for found in _installed(text)]
        if self.flat and not (_find(text, _VERSION) or _find(text, _HOOKS)):
            text = _put(text, [_VERSION], 1)
        for event, matcher in self.events:
            if (event, matcher) not in present:
                entry = self.handler if self.flat else {_HOOKS: [self.handler]}
                entry = {"matcher": matcher, **entry} if matcher else entry
                listed = _find(text, _HOOKS, event, kind=list)
                text = (
                    append(text, listed, entry) if listed else _put(text, [_HOOKS, event], [entry])
                )
        return text

    def removed(self, text: str, before: Outline) -> str:
        while ours := next(_installed(text), None):
            text = _pruned(remove(text, ours.parent, ours.entry), before, _HOOKS, ours.event)
            root, version = _find(text), _find(text, _VERSION)
            if self.flat and root and version and _VERSION not in before and not root.get(_HOOKS):
                text = _pruned(remove(text, root, version), before)
        return text

    def outline(self, text: str) -> Outline:
        places = [[], [_VERSION], [_HOOKS], *([_HOOKS, event] for event, _ in self.events)]
        return _outline(text, places)

    def _stale(self, text: str) -> _Installed | None:
        """A second one, or one that an earlier release wanted."""
        wanted: list[tuple[str, object]] = list(self.events)
        for found in _installed(text):
            if (found.event, found.matcher) not in wanted:
                return found
            wanted.remove((found.event, found.matcher))
        return None


@dataclass(frozen=True)
class JsonServer:
    """The agent keeps the `secrets` from a server unless its entry names them."""

    arguments: Sequence[str]
    secrets: Sequence[str] = ()
    what: str = "MCP server"

    def added(self, text: str) -> str:
        if not _find(text, _SERVERS, _NAME):
            text = _put(text, [_SERVERS, _NAME], {"command": "rulewheel", "args": self.arguments})
        found = _find(text, _SERVERS, _NAME)
        if self.secrets and found and starts_our_server(found.value) and not found.get("env"):
            return append(text, found, {name: f"${{{name}:-}}" for name in self.secrets}, "env")
        return text

    def removed(self, text: str, before: Outline) -> str:
        servers, ours = _find(text, _SERVERS), _find(text, _SERVERS, _NAME)
        if not (servers and ours and starts_our_server(ours.value)):
            return text
        return _pruned(remove(text, servers, ours), before, _SERVERS)

    def outline(self, text: str) -> Outline:
        return _outline(text, [[], [_SERVERS]])


def _installed(text: str) -> Iterator[_Installed]:
    hooks = _find(text, _HOOKS, kind=dict)
    for event in hooks.children if hooks else ():
        for group in event.children if isinstance(event.value, list) else ():
            name, matcher, handlers = event.key or "", group.get("matcher"), group.get(_HOOKS)
            matched = matcher.value or None if matcher else None
            if handlers and len(handlers.children) > 1:
                ours = filter(_runs_our_hook, handlers.children)
                yield from (_Installed(name, matched, handlers, one) for one in ours)
            elif any(map(_runs_our_hook, handlers.children if handlers else [group])):
                yield _Installed(name, matched, event, group)


def _runs_our_hook(handler: JsonNode) -> bool:
    command = handler.get("command")
    return bool(command and _OUR_COMMAND.search(str(command.value)))


def _find(text: str, *path: str, kind: type = object) -> JsonNode | None:
    node, name = parse(text), "its top level"
    for key in path:
        node, name = _checked(node, name, dict) and node and node.get(key), f"its `{key}`"
    return _checked(node, name, kind)


def _checked(node: JsonNode | None, name: str, kind: type) -> JsonNode | None:
    if node and not isinstance(node.value, kind):
        raise BadInputError(f"{name} is not {'a list' if kind is list else 'an object'}")
    return node


def _put(text: str, path: Sequence[str], value: object) -> str:
    """Add a key that is absent, with the objects above it."""
    if parent := _find(text, *path[:-1], kind=dict):
        return append(text, parent, value, path[-1])
    if len(path) == 1:
        return _put("{}\n" + text, path, value)
    return _put(text, path[:-1], {path[-1]: value})


def _pruned(text: str, before: Outline, *path: str) -> str:
    """Without what is now empty along the path, unless the file had it before."""
    node = _find(text, *path)
    if node is None or space_within(text, node) is None:
        return text
    if (place := "/".join(path)) in before:
        return emptied(text, node, before[place])
    if path and (parent := _find(text, *path[:-1])):
        return _pruned(remove(text, parent, node), before, *path[:-1])
    return text[: node.start] + text[node.end :].removeprefix("\n")


def _outline(text: str, places: Sequence[Sequence[str]]) -> Outline:
    found = {"/".join(path): _find(text, *path) for path in places}
    return {place: space_within(text, node) or "" for place, node in found.items() if node}
