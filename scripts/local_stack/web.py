"""Asks a server on loopback over HTTP."""

from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from local_stack.errors import StackError
from local_stack.server import Site


def url(site: Site) -> str:
    return f"http://127.0.0.1:{site.ports[0]}"


def expect_ok(site: Site, path: str) -> None:
    # Not urllib, which would send this to the caller's proxy.
    with closing(HTTPConnection("127.0.0.1", site.ports[0], timeout=5)) as connection:
        try:
            connection.request("GET", path)
            status = connection.getresponse().status
        except (OSError, HTTPException) as error:
            raise StackError(f"{url(site)} does not answer: {error}") from error
    if status != HTTPStatus.OK:
        raise StackError(f"{url(site)}{path} answers {status}")
