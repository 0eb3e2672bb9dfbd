"""A look-alike of GitHub's API on loopback. Commits and files come from a real repository."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from tests.support.repository import Repository

NAME = "example/shop"
TOKEN = "token-for-the-look-alike"
Reply = tuple[int, dict[str, str], Any]
_STATUS = {"A": "added", "D": "removed", "M": "modified", "R": "renamed"}


def primary_limit() -> Reply:
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 900)}
    return 403, headers, {"message": "API rate limit exceeded"}


def secondary_limit(status: int = 403, **headers: str) -> Reply:
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return status, named, {"message": "You have exceeded a secondary rate limit."}


@dataclass
class Hub:
    """Pages hold two items, and no file has a `patch`. `faults` answer the next requests."""

    repository: Repository
    url: str = ""
    pulls: dict[int, dict[str, Any]] = field(default_factory=dict)
    lists: dict[str, list[Any]] = field(default_factory=dict)
    faults: list[Reply] = field(default_factory=list)
    broken: dict[str, Reply] = field(default_factory=dict)
    requests: list[tuple[str, str | None]] = field(default_factory=list)

    def answer(self, target: str, authorization: str | None, body: bytes) -> Reply:
        self.requests.append((target, authorization))
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        if self.faults:
            return self.faults.pop(0)
        for part, reply in list(self.broken.items()):
            if part in target:
                return reply
        if authorization not in (None, f"Bearer {TOKEN}") or (body and not authorization):
            return 401, {}, {"message": "Bad credentials"}
        if path == "/graphql":
            return self._force_pushes(**json.loads(body)["variables"])
        try:
            return self._rest(path, query)
        except (KeyError, subprocess.CalledProcessError):
            return 404, {}, {"message": "Not Found"}

    def _rest(self, path: str, query: dict[str, str]) -> Reply:
        def paged(items: list[Any], shape: Any = lambda page: page) -> Reply:
            page = int(query.get("page", 1))
            following = f"{self.url}{path}?{urlencode(query | {'page': page + 1})}"
            link = {"Link": f'<{following}>; rel="next"'} if 2 * page < len(items) else {}
            return 200, link, shape(items[2 * page - 2 : 2 * page])

        match unquote(path).lower().startswith(f"/repos/{NAME}/") and unquote(path).split("/")[4:]:
            case ["pulls"]:
                return paged(sorted(self.pulls.values(), key=lambda p: p["updated_at"])[::-1])
            case ["pulls", number]:
                return 200, {}, self.pulls[int(number)]
            case ["pulls" | "issues", _, "comments" | "reviews"] as parts:
                return paged(self.lists.get("/".join(parts), []))
            case ["compare", pair]:
                base, head = pair.split("...")
                fork = {"merge_base_commit": {"sha": self._git("merge-base", base, head).strip()}}
                return paged(self._commits(base, head), lambda page: fork | {"commits": page})
            case ["commits", sha]:
                return paged(self._files(sha), lambda page: {"sha": sha, "files": page})
            case ["contents", *parts]:
                return 200, {}, self._bytes("show", f"{query['ref']}:{'/'.join(parts)}")
        raise KeyError(path)

    def _force_pushes(self, number: int, cursor: str | None, **_: str) -> Reply:
        pushes, start = self.lists.get(f"pushes/{number}", []), int(cursor or 0)
        page = {"hasNextPage": start + 1 < len(pushes), "endCursor": str(start + 1)}
        items = {"timelineItems": {"nodes": pushes[start : start + 1], "pageInfo": page}}
        return 200, {}, {"data": {"repository": {"pullRequest": items}}}

    def _commits(self, base: str, head: str) -> list[Any]:
        layout = "--format=" + "%x01".join(
            ["%H", "%P", "%an", "%ae", "%aI", "%cn", "%ce", "%cI", "%B"]
        )
        commits = []
        for entry in self._git("log", "-z", "--reverse", layout, f"{base}..{head}").split("\0")[
            :-1
        ]:
            sha, parents, *who, message = entry.split("\1")
            author, committer = (
                dict(zip(("name", "email", "date"), part, strict=True))
                for part in (who[:3], who[3:])
            )
            commits.append(
                {
                    "sha": sha,
                    "parents": [{"sha": parent} for parent in parents.split()],
                    "commit": {"author": author, "committer": committer, "message": message},
                    "author": None,
                }
            )
        return commits

    def _files(self, sha: str) -> list[Any]:
        listing = self._git("diff", "--name-status", "-M", "-z", f"{sha}^", sha)
        return [
            {"filename": new or name, "status": _STATUS[(renamed or status)[0]], "changes": 0}
            | ({"previous_filename": old} if renamed else {})
            for renamed, old, new, status, name in re.findall(
                r"(R\d+)\0([^\0]+)\0([^\0]+)\0|([ADM])\0([^\0]+)\0", listing
            )
        ]

    def _git(self, *arguments: str) -> str:
        return self._bytes(*arguments).decode()

    def _bytes(self, *arguments: str) -> bytes:
        command = ["git", "-C", str(self.repository.path), *arguments]
        alone = {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
        return subprocess.run(command, capture_output=True, check=True, env=alone).stdout


@contextmanager
def serving(repository: Repository) -> Iterator[Hub]:
    hub = Hub(repository)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, headers, content = hub.answer(self.path, self.headers["Authorization"], sent)
            body = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": str(len(body))}).items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):  # a client stops reading a file that is too large
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        hub.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield hub
        finally:
            server.shutdown()
