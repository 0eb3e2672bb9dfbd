"""The MCP entry in an agent's TOML settings."""

import json
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rulewheel.errors import BadInputError
from rulewheel_app.installing.parts import Outline, starts_our_server

_SERVERS, _NAME = "mcp_servers", "rulewheel"
# Our table or one below it, as far as its last value: a comment after that is the next one's.
_TABLE = re.compile(
    rf"^\[{_SERVERS}\.{_NAME}[.\]].*(?:(?:\n[ \t]*(?:#.*)?)*\n[ \t]*[^\s#\[].*)*\n?", re.MULTILINE
)


@dataclass(frozen=True)
class TomlServer:
    """The agent hands a server only the `variables` that its entry names."""

    variables: Sequence[str]
    what: str = "MCP server"

    def added(self, text: str) -> str:
        if _entry(_parsed(text)) is not None:
            return text
        lines = [f"[{_SERVERS}.{_NAME}]", 'command = "rulewheel"', 'args = ["mcp"]']
        # Its usual ten seconds are too few for Python on a busy machine.
        lines += ["startup_timeout_sec = 60", f"env_vars = {json.dumps(self.variables)}", ""]
        changed = "\n".join([text, *lines] if text else lines)
        try:
            tomllib.loads(changed)
        except tomllib.TOMLDecodeError:
            raise BadInputError(f"its `{_SERVERS}` is not a table that can be added to") from None
        return changed

    def removed(self, text: str, before: Outline) -> str:
        document = _parsed(text)
        if not starts_our_server(_entry(document)):
            return text
        while table := _TABLE.search(text):
            head, rest = text[: table.start()], text[table.end() :]
            text = (head.removesuffix("\n") if not rest or head.endswith("\n\n") else head) + rest
        del document[_SERVERS][_NAME]
        if {_SERVERS: {}} | _parsed(text) != document:
            raise BadInputError(f"its `{_SERVERS}.{_NAME}` was rewritten, so remove that by hand")
        return text

    def outline(self, text: str) -> Outline:
        return {}


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadInputError(f"it is not TOML: {error}") from error


def _entry(document: dict[str, Any]) -> object:
    servers = document.get(_SERVERS)
    return servers.get(_NAME) if isinstance(servers, dict) else None
