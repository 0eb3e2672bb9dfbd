"""The commits that an agent made. They bear the person's name, and are not the person's word."""

import os

from rulewheel_app.hooks.edits.git_head import head_of
from rulewheel_app.hooks.edits.ledger import Running
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import append_lines, read_bytes, read_lines

_FILE = "agents-commits.jsonl"
_MOST_BYTES = 256 * 1024


def note_commits(place: Place, call: Running) -> None:
    """Those made while the call ran."""
    for top, (git, *then) in (call.heads or {}).items():
        if list(head_of(git)) != then:
            from rulewheel_app.repo.commit_log import CommitLog

            logged = read_bytes(os.path.join(git, "logs", "HEAD"))[then[1] :].count(b"\n")
            for move in CommitLog(top).last_moves(logged or 1):
                if not move.action.startswith(("checkout", "reset", "pull")):
                    append_lines(place.file(_FILE), [{"id": move.id}], _MOST_BYTES)


def agents_commits(place: Place) -> set[str]:
    return {str(line.get("id")) for line in read_lines(place.file(_FILE))}
