"""Opening the socket that a server listens on."""

import os
import socket
from collections.abc import Iterable

from rulewheel.errors import RulewheelError, WrongCallError


def resolved(host: str) -> tuple[socket.AddressFamily, str]:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise WrongCallError(f"the host {host!r} is not an address or a known name") from error
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, str(address[0])


def listen(family: socket.AddressFamily, address: str, ports: Iterable[int]) -> socket.socket:
    """On the first of the ports that is free."""
    causes = []
    for port in ports:
        try:
            listener = socket.create_server((address, port), family=family)
        except OSError as error:
            causes.append(f"{address}:{port}: {os.strerror(error.errno) if error.errno else error}")
        else:
            # Connections inherit it. Without it, an answer's body waits 40 ms behind its headers.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise RulewheelError(f"cannot listen on {causes[-1]}")


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"
