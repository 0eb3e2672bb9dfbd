"""Requests to GitHub: the token, paging, redirects, rate limits and outages."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

import httpx2

from rulewheel.errors import BadInputError, OutageError, RulewheelError
from rulewheel.retry import through_outages
from rulewheel_app.config.tls import tls_context

_JSON, _RAW = "application/vnd.github+json", "application/vnd.github.raw+json"
_PAGE = 100
_TRIES, _REDIRECTS = 4, 5
_SECONDS_TO_ANSWER = 30
# GitHub asks for at least a minute when a secondary limit does not say how long.
_UNSTATED_WAIT, _LONGEST_WAIT = 60, 3600
_LARGEST_ANSWER = 64 * 1024 * 1024


class RateLimitedError(OutageError):
    def __init__(self, seconds: float) -> None:
        super().__init__("GitHub's rate limit is reached")
        self.seconds = seconds


class GitHubRefusedError(RulewheelError):
    """Asking again will not help until the token or the address is put right."""


class MissingError(GitHubRefusedError):
    """GitHub has no such thing, or hides it from this token."""


@dataclass(frozen=True)
class GitHubResponse:
    """`body` is None when it was too large to read."""

    body: bytes | None
    next_page: httpx2.URL | None


# Waits this long before a request is tried again, or raises the error to give up.
Pause = Callable[[OutageError, float], None]


class GitHubClient:
    def __init__(self, api_url: str, token: str | None, pause: Pause) -> None:
        self.has_token = bool(token)
        self._root = api_url.rstrip("/")
        headers = {"User-Agent": "rulewheel", "X-GitHub-Api-Version": "2022-11-28"}
        secret = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx2.Client(
            headers=headers | secret,
            timeout=_SECONDS_TO_ANSWER,
            verify=tls_context(),
            follow_redirects=True,  # as for a repository that was renamed
            max_redirects=_REDIRECTS,
            event_hooks={"request": [self._stay_on_server]},
        )
        self._pause = pause

    def get(self, path: str, **query: str | int) -> bytes:
        return _whole(self._ask(self._url(path, query)))

    def pages(self, path: str, **query: str | int) -> Iterator[bytes]:
        url: httpx2.URL | None = self._url(path, {"per_page": _PAGE, **query})
        while url:
            answer = self._ask(url)
            yield _whole(answer)
            url = answer.next_page

    def raw(self, path: str, most_bytes: int, **query: str) -> bytes | None:
        """None if it is larger."""
        return self._ask(self._url(path, query), _RAW, most_bytes).body

    def graphql(self, query: str, **variables: object) -> bytes:
        # An Enterprise server has it at /api/graphql, beside /api/v3.
        url = httpx2.URL(f"{self._root.removesuffix('/v3')}/graphql")
        return _whole(self._ask(url, json={"query": query, "variables": variables}))

    def close(self) -> None:
        self._http.close()

    def _url(self, path: str, query: Mapping[str, str | int]) -> httpx2.URL:
        return httpx2.URL(f"{self._root}/{path}", params=query)

    def _ask(
        self, url: httpx2.URL, accept: str = _JSON, most: int = _LARGEST_ANSWER, json: Any = None
    ) -> GitHubResponse:
        return through_outages(self._wait, _TRIES)(self._ask_once, url, accept, most, json)

    def _ask_once(self, url: httpx2.URL, accept: str, most: int, json: Any) -> GitHubResponse:
        method = "POST" if json else "GET"
        try:
            with self._http.stream(method, url, headers={"Accept": accept}, json=json) as reply:
                body = _read(reply, most if reply.is_success else _LARGEST_ANSWER)
        except httpx2.TooManyRedirects as error:
            raise GitHubRefusedError(f"GitHub redirects {url.path} without end") from error
        except httpx2.RequestError as error:
            raise OutageError(f"cannot reach {self._root}: {error}") from error
        if reply.status_code == HTTPStatus.FORBIDDEN and b'"too_large"' in (body or b""):
            return GitHubResponse(None, None)  # a file of over 100 MB
        _raise_for(reply, body or b"")
        following = reply.links.get("next", {}).get("url")
        return GitHubResponse(body, reply.url.join(following) if following else None)

    def _stay_on_server(self, request: httpx2.Request) -> None:
        url, root = request.url, httpx2.URL(self._root)
        if (url.scheme, url.netloc) != (root.scheme, root.netloc):
            raise GitHubRefusedError(f"GitHub's answer leads away from {self._root}, to {url.host}")

    def _wait(self, error: OutageError, tried: int) -> None:
        usual = error.seconds if isinstance(error, RateLimitedError) else 1
        self._pause(error, min(usual * 2 ** (tried - 1), _LONGEST_WAIT))


def _read(reply: httpx2.Response, most: int) -> bytes | None:
    body = bytearray()
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > most:
            return None
    return bytes(body)


def _whole(answer: GitHubResponse) -> bytes:
    if answer.body is None:
        raise BadInputError("an answer from GitHub is too large to read")
    return answer.body


def _raise_for(reply: httpx2.Response, body: bytes) -> None:
    status, path = reply.status_code, reply.url.path
    # GraphQL reports its limit, and its own failures, with status 200.
    is_graphql = reply.request.method == "POST"
    if is_graphql and b"Something went wrong while executing" in body:
        raise OutageError(f"GitHub failed to answer {path}")
    graphql_limit = is_graphql and re.search(rb'"type": ?"RATE_LIMIT', body)
    if reply.is_success and not graphql_limit:
        return
    limited = graphql_limit or status == HTTPStatus.TOO_MANY_REQUESTS
    if status == HTTPStatus.FORBIDDEN:
        exhausted = reply.headers.get("x-ratelimit-remaining") == "0"
        limited = exhausted or "retry-after" in reply.headers or b"rate limit" in body.lower()
    if limited:
        raise RateLimitedError(min(max(1, _seconds_to_wait(reply.headers)), _LONGEST_WAIT))
    if reply.is_server_error:
        raise OutageError(f"GitHub answered {status} for {path}")
    if status == HTTPStatus.UNAUTHORIZED:
        raise GitHubRefusedError("GitHub does not accept the token: check github_token")
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE, HTTPStatus.UNPROCESSABLE_ENTITY):
        raise MissingError(f"GitHub has no {path}, or shows it only to a github_token with access")
    # Its own words tell a missing permission from single sign-on or an address that is not allowed.
    said = re.search(rb'"message": ?"([^"]{1,200})', body)
    why = f" ({said[1].decode(errors='replace')})" if said else ""
    raise GitHubRefusedError(
        f"GitHub answered {status} for {path}{why}: "
        "github_token must read contents and pull requests"
    )


def _seconds_to_wait(headers: httpx2.Headers) -> float:
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") != "0" or not reset.isdecimal():
        return _UNSTATED_WAIT
    try:  # by GitHub's clock, since this machine's may be off
        return int(reset) - parsedate_to_datetime(headers.get("date", "")).timestamp() + 1
    except ValueError:
        return int(reset) - time.time() + 1
