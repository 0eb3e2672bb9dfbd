"""The parts of GitHub's answers and deliveries that are used."""

from typing import Annotated, TypeVar

from pydantic import (
    AliasChoices,
    AliasPath,
    AwareDatetime,
    Field,
    TypeAdapter,
    field_validator,
)

from rulewheel.domain.values import Moment, Value, invalid_as
from rulewheel.errors import BadInputError
from rulewheel.events.pull_requests import FullName

T = TypeVar("T")
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]


class Account(Value):
    login: str
    type: str = "User"


class GitHubBranch(Value):
    sha: Sha
    ref: str = ""


class Pull(Value):
    number: int = Field(ge=1, lt=2**31)
    title: str = ""
    body: str | None = None
    user: Account | None = None
    created_at: Moment
    updated_at: Moment
    merged_at: Moment | None = None
    head: GitHubBranch
    base: GitHubBranch
    repository: FullName = Field(validation_alias=AliasPath("base", "repo", "full_name"))
    private: bool = Field(False, validation_alias=AliasPath("base", "repo", "private"))

    @property
    def reference(self) -> str:
        return f"{self.repository.lower()}#{self.number}"

    @property
    def short_name(self) -> str:
        """As a clone's folder is called."""
        return self.repository.partition("/")[2]


class Signature(Value):
    name: str = ""
    email: str = ""
    date: AwareDatetime


class Parent(Value):
    sha: Sha


class GitHubCommit(Value):
    sha: Sha
    parents: tuple[Parent, ...]
    message: str = Field(validation_alias=AliasPath("commit", "message"))
    author: Signature = Field(validation_alias=AliasPath("commit", "author"))
    committer: Signature = Field(validation_alias=AliasPath("commit", "committer"))
    account: Account | None = Field(None, validation_alias="author")

    @field_validator("account", mode="before")
    @classmethod
    def _unless_empty(cls, value: object) -> object:
        return value or None


class Comparison(Value):
    merge_base_commit: Parent
    commits: tuple[GitHubCommit, ...]


class ChangedFile(Value):
    """Its `patch` is not used: GitHub leaves that out of large files and long pages."""

    filename: str
    status: str
    previous_filename: str | None = None


class CommitFiles(Value):
    files: tuple[ChangedFile, ...] = ()


class Comment(Value):
    """On lines, in a review's summary, or in the conversation."""

    id: int
    body: str | None = None
    user: Account | None = None
    author_association: str = "NONE"
    created_at: Moment | None = Field(
        None, validation_alias=AliasChoices("created_at", "submitted_at")
    )
    path: str | None = None
    diff_hunk: str = ""
    original_commit_id: Sha | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: str | None = None
    subject_type: str | None = None
    in_reply_to_id: int | None = None


class ForcePush(Value):
    """`before` is None once GitHub has dropped that commit."""

    before: Sha | None = Field(None, validation_alias=AliasPath("beforeCommit", "oid"))
    actor: Account | None = None
    at: Moment = Field(validation_alias="createdAt")


_TIMELINE = ("data", "repository", "pullRequest", "timelineItems")


class ForcePushes(Value):
    """GraphQL answers with null for whatever the token may not see."""

    pushes: tuple[ForcePush | None, ...] | None = Field(
        None, validation_alias=AliasPath(*_TIMELINE, "nodes")
    )
    more: bool = Field(False, validation_alias=AliasPath(*_TIMELINE, "pageInfo", "hasNextPage"))
    cursor: str | None = Field(
        None, validation_alias=AliasPath(*_TIMELINE, "pageInfo", "endCursor")
    )


def parsed(shape: type[T], body: bytes) -> T:
    with invalid_as(BadInputError, "not what GitHub sends: "):
        return TypeAdapter(shape).validate_json(body)
