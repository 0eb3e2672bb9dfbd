"""Whether anything would have seen a rule's mistake, had it come back."""

import json
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from rulewheel.domain.channels import FILES, INSTRUCTIONS_SOURCE, OF_THE_HOOKS, channel_of
from rulewheel_app.services.workspace import Workspace

if TYPE_CHECKING:
    from rulewheel_app.services.reports.rule_reports import RuleReport

DAYS_WATCHED = 30

_CURES = {"git": "run `rulewheel import git`", "github": "run `rulewheel import github`"}
_CURES |= dict.fromkeys(OF_THE_HOOKS, "see whether `rulewheel doctor` finds the hooks working")


def note_import(workspace: Workspace, source: str) -> None:
    """An import that finds nothing leaves no event, and has looked all the same."""
    if source == INSTRUCTIONS_SOURCE:  # no mistake shows there
        return
    with workspace.reading() as state:
        mark = json.dumps([workspace.deployment.clock().isoformat(), state.steps.last()])
    workspace.bookmarks("imports").put({channel_of(source): mark})


class Watch:
    def __init__(self, workspace: Workspace) -> None:
        self._since = workspace.deployment.clock() - timedelta(days=DAYS_WATCHED)
        marks = {
            name: json.loads(mark) for name, mark in workspace.bookmarks("imports").all().items()
        }
        self._imports = {
            name: (datetime.fromisoformat(at), step) for name, (at, step) in marks.items()
        }
        with workspace.reading() as state:
            timeline = state.patterns.timeline(0)
            self._approvals = state.audit.first_steps()
        self._last = dict.fromkeys(OF_THE_HOOKS, timeline.hooked[1]) if timeline.hooked else {}
        self._last |= {name: timeline.watched(name)[1] for name in timeline.channels}

    def blindness(self, rule: "RuleReport") -> str | None:
        """Why not, unless the sources that saw half of its corrections are still watched.

        A file, or a person who wrote the rule, does not say where it shows: any source will do.
        """
        since, step = max(self._since, rule.approved_at), self._approvals.get(rule.rule_id, 0)
        watched = {name for name, last in self._last.items() if last > since}
        watched |= {
            name for name, (at, then) in self._imports.items() if at >= self._since and then >= step
        }
        watched |= {FILES} if watched else set()
        own = rule.corrected_in or {FILES: 1}
        if 2 * sum(count for name, count in own.items() if name in watched) >= sum(own.values()):
            return None
        most = max(sorted(own.keys() - watched), key=own.__getitem__)
        cure = _CURES.get(most, "send its corrections, or import some")
        what = "no source was read" if most == FILES else f"it showed in {most}, which was not read"
        return f"{what} in the last {DAYS_WATCHED} days, or not since the approval: {cure}"
