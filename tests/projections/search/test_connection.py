import ssl
import subprocess
import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from tests.projections.search.servers import ENGINES, closed_port, search_at
from tests.support.projections import prepared

pytestmark = pytest.mark.parametrize("engine", ENGINES)
BASIC = "Basic " + b64encode(b"indexer:p@ss word").decode()


@contextmanager
def doorkeeper(tls: ssl.SSLContext | None = None) -> Iterator[tuple[str, list[str]]]:
    """Refuses everyone. Yields its address, and the credentials that it was shown."""
    shown: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            shown.append(self.headers.get("Authorization", ""))
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}", shown
        finally:
            server.shutdown()


def failure(url: str, engine: str, **more: object) -> str:
    search = search_at(url, engine, "unused", **more)
    with closing(search), pytest.raises(OutageError) as error:
        prepared(search)
    return str(error.value)


def test_credentials_are_sent_and_never_shown(engine: str) -> None:
    with doorkeeper() as (place, shown):
        messages = [
            failure(f"http://{place}", engine),
            failure(f"http://{place}", engine, user="indexer", password="p@ss word"),
            failure(f"http://indexer:p%40ss%20word@{place}", engine),
            failure(f"http://{place}", engine, api_key="a2V5"),
        ]
    assert shown == ["", BASIC, BASIC, "ApiKey a2V5"]
    advice = "check search_user and search_password, or search_api_key"
    assert set(messages) == {f"cannot use the search server http://{place}: HTTP 401: {advice}"}


def test_a_private_authority_is_trusted_only_when_named(engine: str, tmp_path: Path) -> None:
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test".split()
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request, *map(str, files)], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with doorkeeper(tls) as (place, shown):
        assert "CERTIFICATE_VERIFY_FAILED" in failure(f"https://{place}", engine, api_key="a2V5")
        assert shown == []
        assert "HTTP 401" in failure(f"https://{place}", engine, ca_file=certificate)


def test_a_server_that_is_down_is_an_outage(engine: str) -> None:
    with closed_port() as url:
        assert "Connection refused" in failure(url, engine)


def test_a_malformed_url_is_a_wrong_call(engine: str) -> None:
    for url in ("127.0.0.1", "http://", "http://127.0.0.1:port"):
        with pytest.raises(WrongCallError, match="search_url"):
            prepared(search_at(url, engine))


def test_the_client_is_needed_only_on_first_use(
    engine: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    for client in ("elasticsearch", "opensearchpy"):
        monkeypatch.setitem(sys.modules, client, None)
    with closed_port() as url:
        search = search_at(url, engine)
        search.close()
        with pytest.raises(RulewheelError, match="`cluster` extra"):
            prepared(search)
