"""The certificates that an HTTP client trusts."""

from functools import cache
from ssl import SSLContext

import httpx2


@cache
def tls_context() -> SSLContext:
    """One for the process, since reading them takes longer than most requests."""
    return httpx2.create_ssl_context()
