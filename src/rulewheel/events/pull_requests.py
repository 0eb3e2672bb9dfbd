"""Merged pull requests: one waits from the webhook's delivery until it has been read."""

from typing import Annotated

from pydantic import Field

from rulewheel.domain.values import Name
from rulewheel.events.verdicts import Report

# OWNER/REPO. It becomes part of an address, so neither half may be only dots.
REPOSITORY_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,99}/\.{0,2}[A-Za-z0-9_-][A-Za-z0-9._-]{0,99}$"
FullName = Annotated[str, Field(pattern=REPOSITORY_PATTERN, description="OWNER/REPO.")]


class PullRequestReport(Report):
    repository: FullName
    number: int = Field(ge=1, lt=2**31)


class PullRequestMerged(PullRequestReport):
    """Only the webhook can make its id, and one with any other id is never fetched."""

    TYPE = "rulewheel.pull-request.merged"


class PullRequestRead(PullRequestReport):
    """Its corrections are in the log, so neither a replay nor a redelivery fetches it again."""

    TYPE = "rulewheel.pull-request.read"

    merge_id: Name = Field(description="The id of the event that reported the merge.")
