"""Importing a repository's history, from where the last import stopped."""

from collections.abc import Callable

from rulewheel.events.inputs import WidenWindow
from rulewheel_app.services.capture.capture_rows import Capture
from rulewheel_app.services.workspace import Workspace
from rulewheel_app.sources.history.commit_corrections import GitHistory, Mining

_COMMITS_AT_ONCE = 25


def import_history(
    workspace: Workspace,
    history: GitHistory,
    mining: Mining,
    capture: Capture,
    advance: Callable[[int, int], None],
) -> tuple[int, int]:
    """Returns how many commits were read, and how many had been read before."""
    subject = "commits", mining.all_authors, sorted(mining.agents)
    bookmarks = workspace.bookmarks(*subject)
    done, commits = bookmarks.all(), history.commits()
    waiting = [commit for commit in commits if commit.sha not in done]
    for start in range(0, len(waiting), _COMMITS_AT_ONCE):
        batch = waiting[start : start + _COMMITS_AT_ONCE]
        for commit in batch:
            for row in history.corrections(commit):
                capture.add(row)
        capture.flush()
        bookmarks.put(dict.fromkeys((commit.sha for commit in batch), ""))
        advance(start + len(batch), len(waiting))
    if mining.window_days and len(waiting) < len(commits):
        # What came in earlier must be looked at again through the wider window.
        workspace.deployment.settle(workspace.project)
        workspace.send(
            WidenWindow(actor=workspace.actor, repo=history.name, days=mining.window_days)
        )
    return len(waiting), len(commits) - len(waiting)
