"""The part of the fold that fills the public feed. It compares states, so it misses no cause."""

from datetime import datetime

from rulewheel.decisions.announce import proposal_changes, rule_changes
from rulewheel.domain.search import Kind
from rulewheel.events import decisions as d
from rulewheel.events.changes import ProjectWasForgotten
from rulewheel.events.forget import Forgotten
from rulewheel_projections.sql.state.project import Project

# Most steps hold only these, which change no proposal and no rule.
_PRIVATE = (d.CorrectionAnalyzed, d.EditClustered, d.WordingFailed, d.FindingJudged, d.JobRan)


def fold_feed(project: Project, step: d.Decided, time: datetime) -> None:
    """After the step's decisions."""
    if all(isinstance(one, _PRIVATE) for one in step.decisions):
        return
    feed, sequence = project.feed, step.sequence
    changes = [
        (id_, change)
        for id_ in project.documents.touched(Kind.PROPOSAL, sequence)
        for change in proposal_changes(feed.last_of(id_), project.proposals.get(id_), sequence)
    ]
    changes += [
        (id_, change)
        for id_ in project.documents.touched(Kind.RULE, sequence)
        for change in rule_changes(feed.last_of(id_), project.rules.get(id_), sequence)
    ]
    if any(isinstance(one, Forgotten) and one.whole_project for one in step.decisions):
        changes.append(("", ProjectWasForgotten(sequence=sequence)))
    feed.add(changes, time)
