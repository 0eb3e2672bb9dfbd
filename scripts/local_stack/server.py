"""What the stack needs to know about a server."""

import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from local_stack.account import Command


@dataclass(frozen=True)
class Site:
    """What one server is given. Its user owns `folder`."""

    folder: Path
    ports: tuple[int, ...]
    password: str


class Server(Protocol):
    name: str
    port_count: int
    stop_signal: signal.Signals

    def prepare(self, site: Site) -> Command:
        """Install and configure what is missing. The command must stay in the foreground."""

    def probe(self, site: Site) -> None:
        """Raise StackError unless the server answers a real request."""

    def variables(self, site: Site) -> dict[str, str]:
        """The RULEWHEEL_* settings that point at this server. RULEWHEEL_TEST_* are for tests."""
