"""Forgetting: rewrite the journal, empty the queues, fold again, and record it. All or nothing."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice

from rulewheel.decisions.forget import (
    Erasure,
    Trail,
    emptied,
    opening_of,
    other_id,
    rewritten_as,
    tombstone,
    tombstone_of,
)
from rulewheel.decisions.quotations import Quotes
from rulewheel.decisions.text_erasure import TextErasure
from rulewheel.domain.corrections import Remark
from rulewheel.domain.edits import Edit
from rulewheel.domain.proposals import Status
from rulewheel.events.decisions import Decided
from rulewheel.events.envelope import Event, Payload, Topic
from rulewheel.events.forget import ForgetText, Forgotten
from rulewheel.events.inputs import CorrectionCaptured
from rulewheel_projections.sql.queues import Queues
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.state.project import Project
from rulewheel_projections.sql.store import ProjectWriter

_BATCH = 500


def plan(state: Project, ids: Collection[str], elsewhere: Iterable[Edit] = ()) -> Erasure:
    """It changes nothing. `elsewhere` are edits of theirs that the journal no longer has."""
    return _erasure(state, Trail(frozenset(ids), list(elsewhere)))


def _plan_for_spare(state: Project, ids: Collection[str], elsewhere: Iterable[Edit]) -> Erasure:
    """It stops short of what a person has edited or decided, and of all that checks found."""
    proposals = state.proposals.having(None)
    closed = {p.cluster_id for p in proposals if p.status is not Status.PENDING or p.edited_fields}
    whole = _erasure(state, Trail(frozenset(ids), list(elsewhere), closed_cluster_ids=closed))
    quotes = replace(whole.quotes, lines=frozenset())
    return replace(whole, quotes=quotes, paths=(), commands=(), evaluation_ids=())


def _erasure(state: Project, trail: Trail) -> Erasure:
    ids = trail.correction_ids
    for event in state.journal.events(Topic.DECISIONS):
        if isinstance(event.data, Decided):
            trail.follow(event.data.decisions)
    remaining = state.edits.within(trail.cluster_ids, but=ids)
    held = list(still_held(state, ids))
    said = [one.content.text for one in held if isinstance(one.content, Remark)]
    quotes = Quotes.of(trail.edits, said, remaining)
    rules = filter(None, map(state.rules.get, trail.rule_ids))
    proposals = filter(None, map(state.proposals.get, trail.proposal_ids))
    shrinking = {cluster_id for id_ in ids for cluster_id in state.corrections.clusters_of(id_)}
    return Erasure(
        trail,
        quotes,
        paths={edit.path for edit in trail.edits if edit.path},
        commands={opening_of(one.last_command) for one in held if one.last_command},
        evaluation_ids={id_ for one in held for id_ in one.evaluation_ids},
        withdrawn_ids={
            one.id
            for one in proposals
            if one.status is Status.PENDING
            and (one.cluster_id in shrinking or quotes.erases(one.draft.content))
        },
        retired_ids={rule.id for rule in rules if quotes.erases(rule.content)},
    )


def forget_corrections(
    writer: ProjectWriter,
    ids: Collection[str],
    actor: str,
    time: datetime,
    elsewhere: Iterable[Edit] = (),
    spare: bool = False,
) -> Forgotten:
    """The caller records what it returns as the next step."""
    writer.hold_verdicts()
    erasure = _plan_for_spare(writer, ids, elsewhere) if spare else plan(writer, ids, elsewhere)
    queues = Queues(writer.connection, writer.name)
    gone = sorted({*ids, *_other_ids(writer, still_held(writer, ids))})
    _bury(writer, queues, Topic.CORRECTIONS, gone, time)
    _bury(writer, queues, Topic.DEAD_LETTERS, queues.letters(gone), time)
    for topic in (Topic.DECISIONS, Topic.APPROVALS, Topic.VERDICTS):
        events = writer.journal.events(topic, passes=False)
        _rewrite(writer, queues, map(erasure.rewritten, events))
    refold(writer, passes=False)
    if not spare:
        writer.purge_topics_now()
    return Forgotten(
        actor=actor,
        correction_ids=tuple(sorted(ids)),
        proposal_ids=tuple(sorted(erasure.trail.proposal_ids)),
        rule_ids=tuple(sorted(erasure.trail.rule_ids)),
        withdrawn_ids=tuple(sorted(erasure.withdrawn_ids)),
        retired_ids=tuple(sorted(erasure.retired_ids)),
    )


def plan_text(state: Project, text: TextErasure, actor: str) -> Forgotten:
    """What would become of the rules and proposals. It changes nothing."""
    rules = [
        rule
        for rule in state.rules.by_id(retired_too=True).values()
        if text.touches((rule, *state.links.touching(rule.id)))
    ]
    proposals = [one for one in state.proposals.having(None) if text.touches(one)]
    pending = (one for one in proposals if one.status is Status.PENDING)
    return Forgotten(
        actor=actor,
        of_text=True,
        proposal_ids=tuple(sorted(one.id for one in proposals)),
        rule_ids=tuple(sorted(rule.id for rule in rules)),
        withdrawn_ids=tuple(sorted(one.id for one in pending if text.erases(one.draft.content))),
        retired_ids=tuple(sorted(rule.id for rule in rules if text.erases(rule.content))),
    )


def without_text(state: Project, text: TextErasure) -> Iterator[Event[Payload]]:
    """Each event that holds it, rewritten. Corrections are not rewritten but forgotten."""
    for topic in (Topic.DECISIONS, Topic.APPROVALS, Topic.VERDICTS):
        events = state.journal.events(topic)
        yield from filter(None, (rewritten_as(one, text.without(one.data)) for one in events))


def forget_text(
    writer: ProjectWriter, text: TextErasure, letter_ids: Sequence[str], command: Event[ForgetText]
) -> None:
    """Once the corrections that hold it are forgotten. With nothing left, nothing is recorded."""
    writer.hold_verdicts()
    if not (letter_ids or any(without_text(writer, text))):
        return
    done = plan_text(writer, text, command.data.actor)
    queues = Queues(writer.connection, writer.name)
    _bury(writer, queues, Topic.DEAD_LETTERS, letter_ids, command.time)
    _rewrite(writer, queues, without_text(writer, text))
    refold(writer)
    writer.purge_topics_now()
    writer.append([command])
    writer.decide([done], command.time, command)


def forget_project(writer: ProjectWriter, actor: str, time: datetime) -> Forgotten:
    """The caller records what it returns as the next step."""
    writer.hold_verdicts()
    queues = Queues(writer.connection, writer.name)
    others = _other_ids(writer, (event.data for event in writer.journal.events(Topic.CORRECTIONS)))
    _bury(writer, queues, Topic.CORRECTIONS, sorted(others), time)
    waiting = [event for event in queues.waiting() if event.data.TOPIC is not Topic.APPROVALS]
    # Those that were set aside too, or a replay would try them again.
    unapplied = [*waiting, *queues.set_aside()]
    _rewrite(writer, queues, (tombstone_of(replace(event, time=time)) for event in unapplied))
    _bury(writer, queues, Topic.DEAD_LETTERS, queues.letters(None), time)
    for topic in Topic:
        _rewrite(writer, queues, map(emptied, writer.journal.events(topic)))
    refold(writer)
    writer.purge_topics_now()
    return Forgotten(actor=actor, whole_project=True)


def still_held(state: Project, ids: Collection[str]) -> Iterator[CorrectionCaptured]:
    """Those of the corrections that the journal has, and has not forgotten."""
    known = (id_ for id_ in ids if state.journal.known(Topic.CORRECTIONS, [id_]))
    payloads = (state.journal.get(Topic.CORRECTIONS, id_).data for id_ in known)
    return (one for one in payloads if isinstance(one, CorrectionCaptured))


def _other_ids(state: Project, payloads: Iterable[Payload]) -> set[str]:
    """Those under which the same prompts could come in again."""
    ids = (other_id(one) for one in payloads if isinstance(one, CorrectionCaptured))
    return {id_ for id_ in ids if id_ and not state.journal.known(Topic.CORRECTIONS, [id_])}


def _bury(
    writer: ProjectWriter, queues: Queues, topic: Topic, ids: Sequence[str], time: datetime
) -> None:
    """An id that the journal has is buried for its sender alone."""
    held = writer.journal.find(topic, ids)
    stones = (
        tombstone_of(replace(held[id_], time=time))
        if id_ in held
        else tombstone(writer.name, topic, id_, time)
        for id_ in ids
    )
    _rewrite(writer, queues, stones)


def _rewrite(
    writer: ProjectWriter, queues: Queues, events: Iterable[Event[Payload] | None]
) -> None:
    changed = filter(None, events)
    while batch := list(islice(changed, _BATCH)):
        queues.drop(batch)
        writer.rewrite(batch)
