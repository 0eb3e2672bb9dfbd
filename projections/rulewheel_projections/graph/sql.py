"""The graph without a server: queries on the state, alike on SQLite and Postgres."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Integer, case, func, literal_column, select

from rulewheel.domain import graph
from rulewheel.domain.links import Relation
from rulewheel.domain.proposals import Proposal
from rulewheel_projections.graph.lineages import lineage_of, nearest
from rulewheel_projections.graph.nodes import FOLDER, approved, of_edits, rules_among
from rulewheel_projections.sql.database import Database
from rulewheel_projections.sql.public_documents import shown
from rulewheel_projections.sql.schema import (
    ITS_CORRECTION,
    corrections,
    edits,
    links,
    proposals,
    rules,
)
from rulewheel_projections.sql.state.project import Project


class SqlGraph:
    def __init__(self, database: Database) -> None:
        self._database = database

    def lineage(self, project: str, rule_id: str) -> graph.Lineage:
        with self._database.reading() as connection:
            state = Project(connection, project)
            distances, cut = nearest(project, rule_id, _distances(state, rule_id))
            nodes, behind = _rules(state, distances), _proposals(state, distances)
            evidence = _corrections(state, [proposal.id for proposal in behind])
            leaving = state.links.leaving(distances)
        return lineage_of(distances, nodes, leaving, behind, evidence, cut)

    def conflicts(self, project: str) -> graph.Conflicts:
        with self._database.reading() as connection:
            state = Project(connection, project)
            found = [one for one in state.links.all() if one.relation is Relation.CONFLICTS_WITH]
            nodes = _rules(state, {end for one in found for end in (one.rule_id, one.target_id)})
        items = [
            graph.Conflict(
                rule=nodes[one.rule_id],
                other=nodes[one.target_id],
                actor=one.actor,
                reason=one.reason,
            )
            for one in found
            if not (nodes[one.rule_id].retired or nodes[one.target_id].retired)
        ]
        return graph.Conflicts(items=tuple(items), total=len(items))

    def hotspots(self, project: str, limit: int) -> graph.Hotspots:
        places = (
            select(edits.c.correction_id, corrections.c.repo, FOLDER.label("folder"))
            .join_from(edits, corrections, ITS_CORRECTION)
            .where(edits.c.project == project, edits.c.path.is_not(None))
            .distinct()
            .subquery()
        )
        place, size = (places.c.repo, places.c.folder), func.count()
        ranked = select(*place, size, func.count().over()).group_by(*place)
        ranked = ranked.order_by(size.desc(), places.c.repo.nulls_last(), places.c.folder)
        with self._database.reading() as connection:
            state = Project(connection, project)
            top = connection.execute(ranked.limit(limit)).all()
            learned = connection.execute(
                approved(state, *place, proposals.c.rule_id)
                .where(edits.c.project == project, edits.c.proposal_id == proposals.c.id)
                .where(edits.c.correction_id == places.c.correction_id)
                .where(places.c.folder.in_({row.folder for row in top}))
                .distinct()
                .order_by(proposals.c.rule_id)
            ).all()
            nodes = _rules(state, {row.rule_id for row in learned})
        came_of = defaultdict(list)
        for repo, folder, rule_id in learned:
            came_of[repo, folder].append(nodes[rule_id])
        items = [
            graph.Hotspot(repo=repo, folder=folder, corrections=n, rules=(*came_of[repo, folder],))
            for repo, folder, n, _ in top
        ]
        return graph.Hotspots(items=tuple(items), total=top[0][-1] if top else 0)


def _distances(state: Project, rule_id: str) -> dict[str, int]:
    """One step and one rule past the bounds, which shows whether they cut anything off."""
    start = select(rules.c.id, literal_column("0", Integer).label("distance"))
    near = start.where(rules.c.project == state.name, rules.c.id == rule_id).cte(recursive=True)
    outward = links.c.rule_id == near.c.id
    near = near.union(
        select(case((outward, links.c.target_id), else_=links.c.rule_id), near.c.distance + 1)
        .join_from(near, links, outward | (links.c.target_id == near.c.id))
        .where(links.c.project == state.name, near.c.distance <= graph.FURTHEST)
    )
    distance = func.min(near.c.distance)
    query = select(near.c.id, distance).group_by(near.c.id).order_by(distance, near.c.id)
    return dict(state.connection.execute(query.limit(graph.MOST_RULES + 1)).all())


def _rules(state: Project, ids: Collection[str]) -> dict[str, graph.RuleNode]:
    return {
        id_: graph.RuleNode(
            id=id_,
            statement=shown(rule.content).statement,
            maturity_level=rule.maturity,
            severity=rule.content.severity,
            retired=rule.retired_at is not None,
        )
        for id_, rule in rules_among(state, ids).items()
    }


def _proposals(state: Project, rule_ids: Collection[str]) -> list[graph.ProposalNode]:
    query = approved(state, proposals.c.rule_id, proposals.c.body)
    return [
        graph.ProposalNode(
            id=proposal.id,
            rule_id=row.rule_id,
            statement=shown(proposal.draft.content).statement,
            analysis_type=proposal.draft.analysis_type,
            approved_by=proposal.decided_by,
        )
        for row in state.connection.execute(query.where(proposals.c.rule_id.in_(rule_ids)))
        for proposal in [Proposal.model_validate_json(row.body)]
    ]


def _corrections(state: Project, proposal_ids: Collection[str]) -> list[graph.CorrectionNode]:
    theirs = edits.c.project == state.name, edits.c.proposal_id.in_(proposal_ids)
    query = (
        select(corrections)
        .where(corrections.c.project == state.name)
        .where(corrections.c.id.in_(select(edits.c.correction_id).where(*theirs)))
        .order_by(corrections.c.occurred_at.desc(), corrections.c.id)
    )
    rows = state.connection.execute(query.limit(graph.MOST_CORRECTIONS + 1)).all()
    ids = [row.id for row in rows]
    resting = of_edits(state, edits.c.correction_id, ids, edits.c.proposal_id)
    paths = of_edits(state, edits.c.correction_id, ids, edits.c.path)
    return [
        graph.CorrectionNode(
            id=row.id,
            proposal_ids=tuple(id_ for id_ in resting[row.id] if id_ in proposal_ids),
            occurred_at=row.occurred_at,
            repo=row.repo,
            path=row.path or min(paths[row.id], default=None),
            author=row.author,
        )
        for row in rows
    ]
