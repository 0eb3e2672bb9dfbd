"""A small project with every kind of node and link, and a cluster with Neo4j to hold it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.checks.kinds.command import CommandCheck
from rulewheel.checks.kinds.guidance import Guidance
from rulewheel.decisions.proposal_commands import proposal_named
from rulewheel.domain.links import Relation
from rulewheel.domain.rules import Example, RuleContent
from rulewheel.events.envelope import Event
from rulewheel.events.inputs import (
    ApproveProposal,
    Changes,
    Command,
    EditProposal,
    LinkRules,
    ProposeRule,
)
from rulewheel.ids import content_id
from rulewheel_app.config.settings import Settings
from tests.support.cluster import Cluster, cluster, graph_settings
from tests.support.pipeline import PROJECT, Pipeline, captured
from tests.support.samples import Row, change, day, preference, timeout, utcnow

ACTOR = "maintainer"


def pattern(statement: str, code: str, wrong: str, right: str, *scope: str) -> RuleContent:
    check = CodeCheck((SyntaxRule("python", {"pattern": code}),))
    examples = (Example(wrong=wrong, right=right),)
    return RuleContent(statement=statement, check=check, examples=examples, scope=scope)


def swap(wrong: str, right: str, *scope: str) -> RuleContent:
    return RuleContent(
        statement=f"Use {right}, not {wrong}.",
        check=CommandCheck(wrong, right),
        examples=(Example(wrong=wrong, right=right),),
        scope=scope,
    )


def prose(statement: str, *scope: str) -> RuleContent:
    return RuleContent(statement=statement, check=Guidance(), scope=scope)


def link(rule_id: str, relation: str, target_id: str, reason: str | None = None) -> LinkRules:
    return LinkRules(
        actor=ACTOR,
        rule_id=rule_id,
        relation=Relation(relation),
        target_id=target_id,
        reason=reason,
    )


def rule_id_of(content: RuleContent) -> str:
    return content_id("rule", proposal_named(ProposeRule(actor=ACTOR, content=content)))


def command(pipeline: Pipeline, *commands: Command) -> list[str]:
    """Returns the events' ids."""
    events = [Event(uuid4().hex, PROJECT, pipeline.now, one) for one in commands]
    pipeline.send(*events)
    return [event.id for event in events]


def approve(pipeline: Pipeline, *proposal_ids: str) -> list[str]:
    digests = {proposal.id: proposal.digest for proposal in pipeline.pending()}
    command(
        pipeline,
        *(ApproveProposal(actor=ACTOR, proposal_id=p, digest=digests[p]) for p in proposal_ids),
    )
    return [content_id("rule", id_) for id_ in proposal_ids]


def adopt(pipeline: Pipeline, *contents: RuleContent) -> list[str]:
    proposed = [ProposeRule(actor=ACTOR, content=content) for content in contents]
    command(pipeline, *proposed)
    return approve(pipeline, *map(proposal_named, proposed))


def ingest(pipeline: Pipeline, *rows: Row, project: str = PROJECT) -> None:
    events = [
        replace(event, data=event.data.model_copy(update={"author": row.get("author")}))
        for row in rows
        for event in [captured(row, project)]
    ]
    pipeline.send(*events, project=project)


@dataclass(frozen=True)
class Shop:
    """The rules' ids. `aware` and `uv` were learned, and a person wrote the rest."""

    aware: str
    billing: str
    clock: str
    uv: str
    pip: str
    alone: str


def fill(pipeline: Pipeline) -> Shop:
    ingest(
        pipeline,
        utcnow(0, repo="web", author="backend"),
        utcnow(1, repo="web", author="backend"),
        utcnow(2, repo="jobs", author="platform", path="nightly.py"),
        *(timeout(n, repo="web", path=f"app/http/client_{n}.py") for n in range(3)),
        change("stray", 5, "print(NOUN)", "log.info(NOUN)", path="tools/é.py"),
        preference(),
    )
    ingest(pipeline, utcnow(0, repo="web", author="backend"), project="other")
    by_mistake = {p.draft.content.examples[0].wrong: p.id for p in pipeline.pending()}
    utc = next(id_ for wrong, id_ in by_mistake.items() if "utcnow" in wrong)
    changes = Changes(statement="Use aware times.", scope=("*.py",))
    command(pipeline, EditProposal(actor=ACTOR, proposal_id=utc, changes=changes))
    aware, uv = approve(pipeline, utc, by_mistake["pip"])
    billing, clock, pip, alone = adopt(
        pipeline,
        pattern(
            "Bill by the ledger's clock.",
            "datetime.utcnow()",
            "bill.seen = datetime.utcnow()",
            "bill.seen = ledger.now()",
            "billing/*.py",
        ),
        prose("Pass the clock in."),
        swap("uv", "pip"),
        prose("Keep commits small.", "!vendor/**"),
    )
    command(pipeline, link(clock, "DEPENDS_ON", billing, "Billing has the clock."))
    ingest(pipeline, utcnow(7, repo="web", author="platform", occurred_at=day(40)))
    return Shop(aware, billing, clock, uv, pip, alone)


@dataclass(frozen=True)
class Served:
    cluster: Cluster
    pipeline: Pipeline

    def cypher(self, statement: str, **parameters: object) -> list[dict[str, Any]]:
        return cypher(self.cluster.namespace, statement, **parameters)


def cypher(namespace: str, statement: str, **parameters: object) -> list[dict[str, Any]]:
    from neo4j import GraphDatabase

    url, *auth = graph_settings().values()
    with GraphDatabase.driver(url, auth=tuple(auth), notifications_min_severity="OFF") as driver:
        given = {"namespace": namespace, "project": PROJECT} | parameters
        return [row.data() for row in driver.execute_query(statement, given).records]


def wipe(namespace: str) -> None:
    cypher(namespace, "MATCH (n {namespace: $namespace}) DETACH DELETE n")


@contextmanager
def served(folder: Path) -> Iterator[Served]:
    with cluster(folder, project=PROJECT, graph_refresh=1, **graph_settings()) as made:
        given = {k.removeprefix("RULEWHEEL_").lower(): v for k, v in made.cli.variables.items()}
        settings = Settings(**{"home": made.cli.home, "embedder": "none", "model": None} | given)
        try:
            with closing(Pipeline(settings)) as pipeline:
                yield Served(made, pipeline)
        finally:
            made.stop_workers()
            wipe(made.namespace)
