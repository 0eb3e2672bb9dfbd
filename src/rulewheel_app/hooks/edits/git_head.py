"""Whether git may have changed a worktree's files, told without running it."""

import os

from rulewheel_app.local.private_files import checksum, read_bytes, stamp_of

# What HEAD names, and how long the log of its moves is.
Head = tuple[str, int]


def head_of(git: str) -> Head:
    if not git:
        return "", 0
    name = read_bytes(os.path.join(git, "HEAD"))
    if moves := stamp_of(os.path.join(git, "logs", "HEAD")):
        return checksum(name), moves[1]
    # The log is turned off, or is in a reftable, where HEAD's own file never changes.
    signs = (stamp_of(os.path.join(git, sign)) for sign in ("ORIG_HEAD", "reftable/tables.list"))
    return checksum(name, *signs), 0


def only_committed(git: str, then: Head) -> bool:
    """Whether git has left the files alone: no switch, pull, rebase, reset or stash since."""
    now = head_of(git)
    if now[1] <= then[1]:
        return now == then
    for move in read_bytes(os.path.join(git, "logs", "HEAD"))[then[1] :].splitlines():
        ids, _, action = move.partition(b"\t")
        # As with a new branch.
        stays = len(set(ids.split()[:2])) == 1 and not action.startswith(b"reset")
        if not (stays or action.startswith((b"commit:", b"commit (amend", b"commit (initial"))):
            return False
    return True
