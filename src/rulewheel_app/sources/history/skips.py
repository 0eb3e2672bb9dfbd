"""Why a commit or a file gave no correction."""

from enum import StrEnum


class Skip(StrEnum):
    """Each is printed as it stands, with its count."""

    MERGE = "merge commits"
    SHALLOW = "commits at the edge of a shallow clone"
    AGENT = "commits by agents"
    BOT = "commits by bots"
    REVERT = "reverts"
    IGNORED_REVISION = "commits in .git-blame-ignore-revs"
    HUGE = "commits that change too many files"
    BAD_DATE = "commits with an impossible date"

    NEW_OR_DELETED = "new or deleted files"
    NOT_CODE = "files that are not code"
    VENDORED = "vendored files"
    GENERATED = "generated files"
    BINARY = "binary files"
    OVERSIZED = "oversized files"
    ABSENT = "files whose content is not in this clone"
    BAD_NAME = "files with an unusable name"
    COSMETIC = "files with only formatting, moved lines or version bumps"
    NOT_AGENT_LINES = "files where no agent's line was edited"
    LARGE_EDITS = "files with only large edits"
