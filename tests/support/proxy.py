"""A TCP proxy on loopback that can stall, as a frozen server does, or cut its connections."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread
from urllib.parse import urlsplit


class Proxy:
    """`address` is the server's, a URL or HOST:PORT, with the proxy's port in place of its own."""

    def __init__(self, address: str) -> None:
        self._port = urlsplit(address if "//" in address else f"//{address}").port
        self._listener = socket.create_server(("127.0.0.1", 0))
        own = self._listener.getsockname()[1]
        self.address = address.replace(f"127.0.0.1:{self._port}", f"127.0.0.1:{own}")
        assert self.address != address, "the server must be on loopback"
        # Kafka tells its clients where to connect next, so its answers get the proxy's port.
        self._renamed = [b"127.0.0.1" + port.to_bytes(4) for port in (self._port, own)]
        self._flowing: dict[socket.socket, Event] = {}
        self._usual = Event()
        self._usual.set()
        self._unwanted: bytes | None = None
        self.turned_away = 0
        Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def stalled(self) -> Iterator[None]:
        """Connections are still accepted, and what is sent is still acknowledged."""
        self._usual.clear()
        try:
            yield
        finally:
            self._usual.set()

    @contextmanager
    def dead(self, to: bytes = b"") -> Iterator[None]:
        """Each connection is closed when it first speaks, or only each that says `to`."""
        self._unwanted = to
        self.cut()
        try:
            yield
        finally:
            self._unwanted = None

    def strand(self) -> None:
        """Those that are open now stall for good, and new ones work."""
        self._flowing.update(dict.fromkeys(self._flowing, Event()))

    def cut(self) -> None:
        for end in list(self._flowing):
            _shut(end)

    def close(self) -> None:
        _shut(self._listener)
        self._listener.close()
        self.cut()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                Thread(target=self._serve, args=[self._listener.accept()[0]], daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with suppress(OSError), client, socket.create_connection(("127.0.0.1", self._port)) as far:
            for end in (client, far):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._flowing[end] = self._usual
            back = Thread(target=self._copy, args=[far, client], daemon=True)
            back.start()
            self._copy(client, far)
            back.join()

    def _copy(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while True:
                data = source.recv(1 << 18)
                self._flowing[source].wait()
                if not data:
                    break
                if (unwanted := self._unwanted) is not None and unwanted in data:
                    self.turned_away += 1
                    break
                sink.sendall(data.replace(*self._renamed))
        del self._flowing[source]
        _shut(sink)


def _shut(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
