"""What a worker can do. Each role runs apart from the others, so one outage stalls one role."""

from enum import StrEnum


class Role(StrEnum):
    CORRECTIONS = "corrections"
    APPROVALS = "approvals"
    VERDICTS = "verdicts"
    DRAFTING = "drafting"
    WORDING = "wording"
    SEARCH = "search"
    GRAPH = "graph"
    OUTBOX = "outbox"
    JOBS = "jobs"
    GITHUB = "github"
