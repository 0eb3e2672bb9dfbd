"""The versions that a pull request went through, those that were pushed away included."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, takewhile

from rulewheel.events.attribution import Attribution
from rulewheel.ids import content_id
from rulewheel_app.repo.commit_authors import AuthorKind, credit_of, writer_of
from rulewheel_app.sources.github.api_shapes import Account, ForcePush, GitHubCommit, Pull
from rulewheel_app.sources.github.client import MissingError
from rulewheel_app.sources.github.remote import Remote

_AGENT_BRANCH = re.compile(r"(?:claude|codex|copilot|cursor|devin|jules|openhands)/")


@dataclass(frozen=True)
class PullRequestVersion:
    """The branch at `commit`, which left the base branch at `base`.

    `writer` made it from the version before, and is None if that only took in the base branch.
    It differs from that version at most in the files of the commits in `changed_by`.
    """

    commit: str
    base: str
    writer: AuthorKind | None
    author: str
    at: datetime
    occasion: str
    changed_by: tuple[str, ...]
    credit: Attribution | None = None  # if its commit names an agent


class PullRequestTimeline:
    """`marks` are further texts that betray an agent."""

    def __init__(self, remote: Remote, pull: Pull, marks: Sequence[str]) -> None:
        self._remote = remote
        self._pull = pull
        self._marks = marks

    def versions(
        self, pushes: Sequence[ForcePush], seen: Sequence[str]
    ) -> list[PullRequestVersion]:
        """Oldest first. `seen` are commits known to have been the head, oldest first too."""
        final = self._history(self._pull.head.sha)
        current = {version.commit for version in final}
        listed = [push.before for push in pushes if push.before]
        histories = []
        for head in listed or [commit for commit in dict.fromkeys(seen) if commit not in current]:
            with suppress(MissingError):  # GitHub may have dropped it, or never had it
                histories.append(self._history(head))
        versions: list[PullRequestVersion] = []
        previous: list[PullRequestVersion] = []
        for history in filter(None, [*histories, final]):
            push = next((p for p in pushes if previous and p.before == previous[-1].commit), None)
            versions += self._news(previous, history, push)
            previous = history
        return self._credited(versions)

    def _history(self, head: str) -> list[PullRequestVersion]:
        """Along first parents."""
        comparison = self._remote.compare(self._pull.base.sha, head)
        commits = {commit.sha: commit for commit in comparison.commits}
        history, base, sha = [], comparison.merge_base_commit.sha, head
        while commit := commits.get(sha):
            sha, *merged = [parent.sha for parent in commit.parents] or [""]
            source = commits.get(merged[0]) if merged else commit
            history.append(self._version(commit, base, source))
            if merged and sha in commits:
                base = self._remote.compare(self._pull.base.sha, sha).merge_base_commit.sha
        return history[::-1]

    def _version(
        self, commit: GitHubCommit, base: str, source: GitHubCommit | None
    ) -> PullRequestVersion:
        """`source` did the work: the commit itself, or the tip of the side that it merges."""
        author, subject = commit.author, commit.message.strip().partition("\n")[0]
        return PullRequestVersion(
            commit=commit.sha,
            base=base,
            writer=self._writer(source) if source else None,
            author=(source or commit).author.name or author.email,
            at=author.date,
            # As `import git` has it, so that a commit which both read counts once.
            occasion=content_id(author.email.lower(), str(int(author.date.timestamp())), subject),
            changed_by=(commit.sha,) if source else (),
            credit=_credit(source) if source else None,
        )

    def _writer(self, commit: GitHubCommit) -> AuthorKind:
        author, committer = (f"{s.name} <{s.email}>" for s in (commit.author, commit.committer))
        writer = writer_of(author, committer, commit.message, self._marks)
        if writer is AuthorKind.PERSON and commit.account and commit.account.type == "Bot":
            return writer_behind(commit.account, self._marks)
        return writer

    def _news(
        self, old: list[PullRequestVersion], new: list[PullRequestVersion], push: ForcePush | None
    ) -> list[PullRequestVersion]:
        """What a push adds. Amending and rebasing keep a commit's author and date."""
        if not old or old[-1].commit in {version.commit for version in new}:
            return new[len(old) :]
        earlier, later = ({(v.author, v.at) for v in history} for history in (old, new))
        kept = max((n for n, v in enumerate(new, 1) if (v.author, v.at) in earlier), default=0)
        if (old[-1].author, old[-1].at) not in later and kept < len(new):
            # New commits take the place of the old head, and their writer changed what differs.
            kept += len(list(next(groupby(new[kept:], lambda version: version.writer))[1]))
            rewritten = new[kept - 1]
        else:
            # Its message still credits whoever first wrote it, so the pusher tells more.
            rewritten, actor = new[kept - 1], push and push.actor
            rewritten = replace(
                rewritten,
                writer=writer_behind(actor, self._marks) if actor else AuthorKind.PERSON,
                author=actor.login if actor else rewritten.author,
                at=push.at if push else rewritten.at,
            )
        shared = {v.commit for v in old} & {v.commit for v in new}
        changed_by = [c for v in (*old, *new[:kept]) for c in v.changed_by if c not in shared]
        return [replace(rewritten, changed_by=tuple(changed_by)), *new[kept:]]

    def _credited(self, versions: list[PullRequestVersion]) -> list[PullRequestVersion]:
        """Some agents commit under their user's name, and sign only the pull request."""
        pull = self._pull
        message = f"{pull.title}\n\n{pull.body or ''}".replace("\r", "")
        signed = (
            _AGENT_BRANCH.match(pull.head.ref)
            or writer_of("", "", message, self._marks) is AuthorKind.AGENT
            or (pull.user and writer_behind(pull.user, self._marks) is AuthorKind.AGENT)
        )
        if not signed or any(version.writer is AuthorKind.AGENT for version in versions):
            return versions
        first = list(takewhile(lambda version: version.at <= pull.created_at, versions))
        return [*map(as_agents, first), *versions[len(first) :]]


def as_agents(version: PullRequestVersion) -> PullRequestVersion:
    return (
        replace(version, writer=AuthorKind.AGENT)
        if version.writer is AuthorKind.PERSON
        else version
    )


def writer_behind(account: Account, marks: Sequence[str]) -> AuthorKind:
    # GraphQL leaves the suffix off a bot's login.
    login = (
        account.login.removesuffix("[bot]") + "[bot]" if account.type == "Bot" else account.login
    )
    return writer_of(f"{login} <>", "", "", marks)


def _credit(commit: GitHubCommit) -> Attribution | None:
    author, committer = (f"{s.name} <{s.email}>" for s in (commit.author, commit.committer))
    credit = Attribution(*credit_of(author, committer, commit.message))
    return credit if any(credit) else None
