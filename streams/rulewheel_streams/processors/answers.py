"""Take a reader's answer on words."""

from rulewheel.decisions.take_answer import Noted, decide_reading, place_lessons
from rulewheel.decisions.taught_drafts import best_of
from rulewheel.domain.proposals import Status
from rulewheel.errors import BadInputError
from rulewheel.events.answers import AnswerOnWords
from rulewheel.events.decisions import CommandRefused
from rulewheel.events.envelope import Event
from rulewheel.learning.splitting.edits import SAID_OUTRIGHT
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.state.readings import Unread
from rulewheel_projections.sql.store import ProjectWriter


def take_answer(writer: ProjectWriter, event: Event[AnswerOnWords]) -> None:
    answer = event.data
    waiting = writer.readings.unread(answer.read)
    ids = {one.correction_id for one in waiting}
    ids -= {one.correction_id for one in waiting if is_taken_over(writer, one)}
    unread = {id_: writer.correction(id_) for id_ in ids}
    # Forgetting one of these could take words out of a rule.
    decided = {
        one.correction_id
        for one in waiting
        if (cluster := writer.clusters.get(one.cluster_id))
        and (one.rule_id or cluster.generation or cluster.edited)
    }
    try:
        read = decide_reading(answer, unread, lambda id_: id_ not in decided)
    except BadInputError as refusal:
        writer.decide([CommandRefused(command_id=event.id, reason=str(refusal))], event.time, event)
        return
    writer.decide([read], event.time, event)
    summaries = filter(None, map(writer.corrections.get, answer.read))
    outright = {one.id for one in summaries if one.source in SAID_OUTRIGHT}
    if placed := list(place_lessons(answer, writer.rules.by_id(), noted_lessons(writer), outright)):
        writer.decide(placed, event.time)


def is_taken_over(state: Project, unread: Unread) -> bool:
    """A person has edited or dismissed its proposal, and no reader replaces that."""
    if unread.status != Status.PENDING:
        return unread.status == Status.DISMISSED
    return bool((cluster := state.clusters.get(unread.cluster_id)) and cluster.edited)


def noted_lessons(state: Project) -> dict[str, Noted]:
    """By cluster."""
    noted = {}
    for cluster, _ in list(state.clusters.in_family("lesson")):
        if (best := best_of(state.edits.within([cluster.id]))) and best.taught:
            members = frozenset(one.correction_id for one in state.edits.in_cluster(cluster.id))
            noted[cluster.id] = Noted(cluster, best.taught, members)
    return noted
