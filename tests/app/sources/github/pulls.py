"""Pull requests on the look-alike, and the corrections that came of them."""

import hmac
import json
from difflib import ndiff
from itertools import count
from typing import Any

import httpx2

from tests.app.sources.github.hub import NAME, Hub
from tests.support.cli import Cli

SECRET = "It's a Secret to Everybody"
REVIEWER = {"login": "reviewer", "type": "User"}
_IDS = count(100)


def module(stamp: str = "datetime.utcnow()", top: str = "LIMIT = 1", name: str = "created") -> str:
    return f"{base(top)}\n\ndef {name}(order):\n    order.at = {stamp}\n    return order\n"


def base(top: str = "LIMIT = 1") -> str:
    return (
        f"from datetime import UTC, datetime\n\n{top}\n\n\ndef total(cart):\n    return sum(cart)\n"
    )


WRONG, RIGHT = module(), module("datetime.now(UTC)")
FIX = ["- order.at = datetime.utcnow()", "+ order.at = datetime.now(UTC)"]
STAMP_LINE = 11


class Pull:
    """It starts as a new branch off main, which is checked out."""

    def __init__(self, hub: Hub, branch: str | None = None, **fields: Any) -> None:
        self.hub, self.git, self.fields = hub, hub.repository.git, fields
        self.number = len(hub.pulls) + 1
        self.branch = branch or f"change-{self.number}"
        self.git("checkout", "--quiet", "-b", self.branch, "main")

    @property
    def head(self) -> str:
        return self.git("rev-parse", self.branch)

    @property
    def now(self) -> str:
        return self.git("log", "-1", "--format=%cI", self.branch)

    def on_main(self, files: dict[str, str]) -> None:
        self.git("checkout", "--quiet", "main")
        self.hub.repository.commit(files, "Other work")
        self.git("checkout", "--quiet", self.branch)

    def comment(
        self, body: str, line: int | None = STAMP_LINE, path: str = "orders.py", **more: Any
    ) -> int:
        shown = (self.hub.repository.path / path).read_text().splitlines()[:line]
        place = {"path": path, "original_commit_id": self.head, "original_line": line, "line": None}
        hunk = "\n".join(["@@ -0,0 +1 @@", *(f"+{text}" for text in shown)])
        return self.say(body, f"pulls/{self.number}/comments", diff_hunk=hunk, **place | more)

    def say(self, body: str, where: str | None = None, **more: Any) -> int:
        when = "submitted_at" if where and where.endswith("reviews") else "created_at"
        said = {"id": next(_IDS), "body": body, "user": REVIEWER, when: self.now}
        listed = self.hub.lists.setdefault(where or f"issues/{self.number}/comments", [])
        listed.append(said | {"author_association": "MEMBER"} | more)
        return listed[-1]["id"]

    def force_pushed(self, before: str, actor: dict[str, str] = REVIEWER) -> None:
        push = {"beforeCommit": {"oid": before}, "afterCommit": {"oid": self.head}}
        listed = self.hub.lists.setdefault(f"pushes/{self.number}", [])
        listed.append(push | {"actor": actor, "createdAt": self.now})

    def merge(self, how: str = "squash") -> dict[str, Any]:
        """Returns what the webhook is sent."""
        tip, opened = self.git("rev-parse", "main"), self.fields.pop("created_at", self.now)
        if how == "rebase":
            self.git("checkout", "--quiet", "--detach")
            self.git("rebase", "main")
            self.git("checkout", "--quiet", "-B", "main")
        else:
            self.git("checkout", "--quiet", "main")
            self.git(
                "merge", "--no-commit", "--squash" if how == "squash" else "--no-ff", self.branch
            )
            self.hub.repository.commit({}, f"Change {self.number}")
        merged = self.git("log", "-1", "--format=%cI")
        pull = {
            "number": self.number,
            "title": "Stamp orders",
            "body": None,
            "user": {"login": "maintainer", "type": "User"},
            "created_at": opened,
            "updated_at": merged,
            "merged_at": merged,
            "head": {"sha": self.head, "ref": self.branch},
            "base": {"sha": tip, "ref": "main", "repo": {"full_name": NAME}},
        }
        self.hub.pulls[self.number] = pull | self.fields
        return {"action": "closed", "pull_request": self.hub.pulls[self.number] | {"merged": True}}


def corrected_pull(hub: Hub, name: str = "created") -> dict[str, Any]:
    pull, path = Pull(hub), f"{name}.py"
    hub.repository.commit_as_agent({path: module(name=name)})
    hub.repository.commit({path: module("datetime.now(UTC)", name=name)})
    return pull.merge()


def deliver(
    api: httpx2.Client,
    payload: Any,
    event: str = "pull_request",
    secret: str = SECRET,
    **headers: str,
) -> httpx2.Response:
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    signed = {"X-Hub-Signature-256": signature, "X-GitHub-Event": event}
    return api.post("github/webhook", content=body, headers=signed | headers)


def events(cli: Cli, type_: str = "correction.captured") -> list[Any]:
    journal = map(json.loads, cli.ok("export").stdout.splitlines())
    return [event for event in journal if event["type"] == f"rulewheel.{type_}"]


def imported(cli: Cli, *options: str) -> list[Any]:
    """The data of all the project's corrections, after an import."""
    cli.ok("import", "github", NAME, *options)
    return [event["data"] for event in events(cli)]


def changed(correction: Any) -> list[str]:
    before, after = (correction["content"][side].splitlines() for side in ("before", "after"))
    lines = [line for line in ndiff(before, after) if line[0] in "+-"]
    return [f"{line[0]} {line[1:].strip()}" for line in lines]


def lessons(cli: Cli, *options: str) -> list[Any]:
    """Each correction's changed lines, or its words."""
    return [c["content"].get("text") or changed(c) for c in imported(cli, *options)]
