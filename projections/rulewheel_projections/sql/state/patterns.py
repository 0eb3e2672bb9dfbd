"""The corrections of each rule's pattern, and the activity that they are measured against."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, func, select, union

from rulewheel.batches import batches
from rulewheel.domain.channels import channel_of
from rulewheel.domain.clusters import OWN_OCCASION
from rulewheel.domain.proposals import Status
from rulewheel.events.verdicts import TaskFinished
from rulewheel.measures.effect import Channel, Moments, Timeline, Times
from rulewheel_projections.sql.schema import (
    COUNTS_IN_REPORTS,
    IS_A_MISTAKE,
    activity,
    corrections,
    edits,
    proposals,
    rules,
)
from rulewheel_projections.sql.state.rows import Rows, among

_FEW_RULES = 3
_IDS_IN_A_QUERY = 5000


class Instance(NamedTuple):
    correction_id: str
    occasion: str
    occurred_at: datetime
    repo: str | None
    conversation: str | None
    path: str | None


class SourceSpan(NamedTuple):
    source: str
    first: datetime
    last: datetime


class Patterns(Rows):
    table = corrections

    def instances(
        self, rule_ids: Sequence[str] | None, until: datetime, earlier_too: bool
    ) -> dict[str, list[Instance]]:
        """By rule, the oldest first: the edits of its clusters, those that its check matched on
        arrival, and those that made the same change before the rule was there to match them.

        Unless `earlier_too`, most of those from before the rule's approval are left out.
        """
        own, found = edits.c.project == self._project, edits.c["correction_id", "path"]
        clustered = select(proposals.c.rule_id, *found).where(
            own,
            proposals.c.project == self._project,
            proposals.c.status == Status.APPROVED.value,
            proposals.c.cluster_id == edits.c.cluster_id,
            *among(proposals.c.rule_id, rule_ids),
        )
        matched = select(*edits.c["rule_id", "cluster_id", "signature"]).distinct()
        like = matched.where(
            own, edits.c.rule_id.is_not(None), *among(edits.c.rule_id, rule_ids)
        ).subquery()
        alike = select(like.c.rule_id, *found).where(
            own,
            edits.c.cluster_id == like.c.cluster_id,
            edits.c.signature == like.c.signature,
            func.coalesce(edits.c.rule_id, like.c.rule_id) == like.c.rule_id,
        )
        each = union(clustered, alike).subquery()
        theirs = corrections.c["id", "occasion", "occurred_at", "repo", "conversation"]
        query = self._select(each.c.rule_id, *theirs, each.c.path).where(
            corrections.c.id == each.c.correction_id,
            corrections.c.occurred_at <= until,
            IS_A_MISTAKE,
        )
        if not earlier_too:
            # One that shares its occasion may show that the occasion began before.
            shares = ~corrections.c.occasion.startswith(OWN_OCCASION)
            later = corrections.c.occurred_at > rules.c.approved_at
            its_rule = rules.c.project == self._project, rules.c.id == each.c.rule_id
            query = query.where(*its_rule, later | shares)
        query = query.order_by(corrections.c.occurred_at, corrections.c.id, each.c.path)
        by_rule = defaultdict(list)
        for rule_id, *row in self._run(query).all():
            by_rule[rule_id].append(Instance(*row))
        return by_rule

    def timeline(self, rules_asking: int) -> Timeline:
        """For a few rules the database counts. For more it is quicker to read every time once."""
        finished = activity.c.project == self._project, activity.c.type == TaskFinished.TYPE
        tasks = select(activity.c.occurred_at).where(*finished)
        first = self._run(tasks.order_by(activity.c.occurred_at).limit(1)).scalar()
        time = activity.c.occurred_at
        in_a_conversation = activity.c.body.contains('"conversation":"')
        ends = select(func.min(time), func.max(time)).where(*finished, in_a_conversation)
        since, last = self._run(ends).one()

        def moments(query: Select[Any]) -> Moments:
            if rules_asking <= _FEW_RULES:
                return _StoredTimes(self._connection, query)
            return Times(sorted(self._run(query).scalars().all()))

        occasions = self._select(func.min(corrections.c.occurred_at)).group_by(
            corrections.c.occasion
        )
        occasions = occasions.where(COUNTS_IN_REPORTS)
        channels = {
            name: Channel(
                moments(occasions.where(corrections.c.source.in_([one.source for one in sources]))),
                min(one.first for one in sources),
                max(one.last for one in sources),
            )
            for name, sources in self.sources_by_channel().items()
        }
        return Timeline(first, moments(tasks), (since, last) if since else None, channels)

    def sources_by_channel(self) -> dict[str, list[SourceSpan]]:
        source, time = corrections.c["source", "occurred_at"]
        query = self._select(source, func.min(time), func.max(time)).where(IS_A_MISTAKE)
        found = defaultdict(list)
        for row in self._run(query.group_by(source)):
            found[channel_of(row[0])].append(SourceSpan(*row))
        return found

    def channels_of(self, correction_ids: Sequence[str]) -> dict[str, str]:
        query = self._select(corrections.c.id, corrections.c.source)
        return {
            row.id: channel_of(row.source)
            for some in batches(correction_ids, _IDS_IN_A_QUERY)
            for row in self._run(query.where(corrections.c.id.in_(some))).all()
        }


class _StoredTimes:
    def __init__(self, connection: Connection, query: Select[Any]) -> None:
        self._connection = connection
        self._time = query.subquery().c[0]

    def split(self, start: datetime, middle: datetime, end: datetime) -> tuple[int, int]:
        time, cut = self._time, min(middle, end)
        spans = (time >= start) & (time <= cut), (time > cut) & (time <= end)
        query = select(*(func.count().filter(span) for span in spans))
        counts = self._connection.execute(query).one()
        return counts[0], counts[1]
