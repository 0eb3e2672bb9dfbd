"""One repository on GitHub. What is named by a commit never changes, and is asked for once."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache, lru_cache
from urllib.parse import quote

from rulewheel_app.repo.git import Unread
from rulewheel_app.sources.github import api_shapes
from rulewheel_app.sources.github.api_shapes import parsed
from rulewheel_app.sources.github.client import GitHubClient, MissingError
from rulewheel_app.sources.history.commit_corrections import MAX_FILE_BYTES

_REMEMBERED_FILES = 64
# The REST API does not say which commit a force-push replaced.
_FORCE_PUSHES = """
query($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    timelineItems(first: 100, after: $cursor, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
      pageInfo { hasNextPage endCursor }
      nodes { ... on HeadRefForcePushedEvent {
        createdAt actor { login type: __typename } beforeCommit { oid }
      } }
    }
  } }
}"""


class Remote:
    def __init__(self, client: GitHubClient, full_name: str) -> None:
        self._client = client
        self._full_name = full_name
        self._root = f"repos/{full_name}"
        self.compare = cache(self._compare)
        self.files_of = cache(self._files_of)
        self.content = lru_cache(_REMEMBERED_FILES)(self._content)

    def pull(self, number: int) -> api_shapes.Pull:
        return parsed(api_shapes.Pull, self._client.get(f"{self._root}/pulls/{number}"))

    def merged_pulls(self, since: datetime | None) -> Iterator[api_shapes.Pull]:
        """The most recently updated first."""
        order = {"state": "closed", "sort": "updated", "direction": "desc"}
        for page in self._client.pages(f"{self._root}/pulls", **order):
            for pull in parsed(list[api_shapes.Pull], page):
                if since and pull.updated_at < since:
                    return
                if pull.merged_at and not (since and pull.merged_at < since):
                    yield pull

    def line_comments(self, number: int) -> list[api_shapes.Comment]:
        return self._comments(f"pulls/{number}/comments")

    def reviews(self, number: int) -> list[api_shapes.Comment]:
        return self._comments(f"pulls/{number}/reviews")

    def conversation(self, number: int) -> list[api_shapes.Comment]:
        return self._comments(f"issues/{number}/comments")

    def force_pushes(self, number: int) -> list[api_shapes.ForcePush]:
        """Oldest first. GraphQL answers only to a token."""
        owner, name = self._full_name.split("/")
        pushes: list[api_shapes.ForcePush] = []
        cursor, more = None, self._client.has_token
        while more:
            place = {"owner": owner, "name": name, "number": number, "cursor": cursor}
            page = parsed(api_shapes.ForcePushes, self._client.graphql(_FORCE_PUSHES, **place))
            pushes += filter(None, page.pushes or ())
            cursor, more = page.cursor, page.more
        return pushes

    def _comments(self, path: str) -> list[api_shapes.Comment]:
        pages = self._client.pages(f"{self._root}/{path}")
        return [comment for page in pages for comment in parsed(list[api_shapes.Comment], page)]

    def _compare(self, base: str, head: str) -> api_shapes.Comparison:
        """Unlike a pull request's own list of commits, this does not end at 250."""
        pages = self._client.pages(f"{self._root}/compare/{base}...{head}")
        parts = [parsed(api_shapes.Comparison, page) for page in pages]
        commits = tuple(commit for part in parts for commit in part.commits)
        return parts[0].model_copy(update={"commits": commits})

    def _files_of(self, commit: str) -> list[api_shapes.ChangedFile]:
        pages = self._client.pages(f"{self._root}/commits/{commit}")
        return [file for page in pages for file in parsed(api_shapes.CommitFiles, page).files]

    def _content(self, commit: str, path: str) -> bytes | Unread:
        try:
            address = f"{self._root}/contents/{quote(path)}"
            data = self._client.raw(address, MAX_FILE_BYTES, ref=commit)
        except MissingError:
            return Unread.ABSENT
        return Unread.TOO_LARGE if data is None else data
