"""Chooses loopback ports that a server can keep across restarts."""

import random
import socket
import time
from collections.abc import Set

from local_stack.errors import StackError

# Below the range of outgoing connections, any of which could take a stopped server's port.
RANGE = range(20000, 32000)
RELEASE_SECONDS = 15


def choose(count: int, previous: tuple[int, ...], reserved: Set[int]) -> tuple[int, ...]:
    """The previous ports where they are still free, so that clients survive a restart."""
    candidates = random.sample(RANGE, len(RANGE))
    fresh = (port for port in candidates if port not in reserved and _is_free(port))
    chosen = [port if _is_free(port) else next(fresh, 0) for port in previous[:count]]
    chosen += [next(fresh, 0) for _ in range(count - len(chosen))]
    if not all(chosen):
        raise StackError(f"no loopback port from {RANGE[0]} to {RANGE[-1]} is free")
    return tuple(chosen)


def await_release(ports: tuple[int, ...]) -> None:
    deadline = time.monotonic() + RELEASE_SECONDS
    while not all(map(_is_free, ports)) and time.monotonic() < deadline:
        time.sleep(0.1)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
