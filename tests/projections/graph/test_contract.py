"""The same questions get the same answers from SQLite, Postgres and Neo4j."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

import pytest

from rulewheel.domain import graph as model
from rulewheel.domain.graph import Graph
from rulewheel.errors import RulewheelError
from rulewheel.events.inputs import RestoreRule, RetireRule, UnlinkRules
from rulewheel_projections.graph.sql import SqlGraph
from tests.support.analysts import DEPOT, QUESTIONS, YARD, fill_depot
from tests.support.cli import Cli
from tests.support.cluster import eventually
from tests.support.graphs import Shop, command, cypher, fill, link, served
from tests.support.pipeline import PROJECT, Pipeline, pipelines


@pytest.fixture(scope="module", params=["sqlite", "postgres", "neo4j"])
def pipeline(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Pipeline]:
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "neo4j":
        with served(folder) as server:
            yield server.pipeline
    else:
        with pipelines(folder, on_postgres=request.param == "postgres") as open_one:
            yield open_one()


@pytest.fixture(scope="module")
def shop(pipeline: Pipeline) -> Shop:
    return fill(pipeline)


@pytest.fixture(scope="module")
def graph(pipeline: Pipeline, shop: Shop) -> Graph:
    def caught_up() -> Graph | None:
        pipeline.notices.clear()
        found = pipeline.graph("other") and pipeline.graph(PROJECT)
        return None if pipeline.notices else found

    return eventually(caught_up)


def test_a_lineage_follows_links_both_ways_down_to_the_corrections(graph: Graph, shop: Shop):
    lineage = graph.lineage(PROJECT, shop.aware)
    assert [(rule.id, rule.distance) for rule in lineage.rules] == [
        (shop.aware, 0),
        (shop.billing, 1),
        (shop.clock, 2),
    ]
    assert {(*link.key, link.actor) for link in lineage.links} == {
        (shop.billing, "REFINES", shop.aware, None),
        (shop.clock, "DEPENDS_ON", shop.billing, "maintainer"),
    }
    made = {proposal.rule_id: proposal.id for proposal in lineage.proposals}
    assert made.keys() == {shop.aware, shop.billing, shop.clock}
    assert [(c.id, c.repo, c.author, c.path, c.proposal_ids) for c in lineage.corrections] == [
        ("utcnow-2", "jobs", "platform", "nightly.py", (made[shop.aware],)),
        ("utcnow-1", "web", "backend", "app/utcnow_1.py", (made[shop.aware],)),
        ("utcnow-0", "web", "backend", "app/utcnow_0.py", (made[shop.aware],)),
    ]
    assert not lineage.truncated


def test_a_rule_without_links_or_evidence_is_its_own_lineage(graph: Graph, shop: Shop):
    lineage = graph.lineage(PROJECT, shop.alone)
    assert [rule.statement for rule in lineage.rules] == ["Keep commits small."]
    assert [proposal.approved_by for proposal in lineage.proposals] == ["maintainer"]
    assert lineage.links == lineage.corrections == ()


@pytest.mark.parametrize(
    ("bound", "value", "rules", "corrections", "cut"),
    [
        ("FURTHEST", 1, 2, 3, True),
        ("FURTHEST", 2, 3, 3, False),
        ("MOST_RULES", 2, 2, 3, True),
        ("MOST_RULES", 3, 3, 3, False),
        ("MOST_CORRECTIONS", 2, 3, 2, True),
        ("MOST_CORRECTIONS", 3, 3, 3, False),
    ],
)
def test_a_lineage_says_when_a_bound_cut_it(
    graph, shop, monkeypatch, bound, value, rules, corrections, cut
):
    whole = graph.lineage(PROJECT, shop.aware)
    monkeypatch.setattr(model, bound, value)
    lineage = graph.lineage(PROJECT, shop.aware)
    assert lineage.rules == whole.rules[:rules]
    assert lineage.corrections == whole.corrections[:corrections]
    assert (len(lineage.links), lineage.truncated) == (rules - 1, cut)


def test_a_conflict_is_listed_once(graph: Graph, shop: Shop):
    (conflict,) = graph.conflicts(PROJECT).items
    assert [conflict.rule.id, conflict.other.id] == sorted([shop.uv, shop.pip])
    assert (conflict.actor, conflict.reason) == (None, "they ask for opposite things")


def test_hotspots_rank_folders_and_name_only_approved_rules(graph: Graph, shop: Shop):
    found = graph.hotspots(PROJECT, 10)
    assert [(s.repo, s.folder, s.corrections, [r.id for r in s.rules]) for s in found.items] == [
        ("web", "app", 3, [shop.aware]),
        ("web", "app/http", 3, []),
        ("jobs", ".", 1, [shop.aware]),
        (None, "tools", 1, []),
    ]
    assert graph.hotspots(PROJECT, 1) == model.Hotspots(items=found.items[:1], total=4)


def test_projects_see_nothing_of_each_other(graph: Graph, shop: Shop):
    assert graph.conflicts("other").total == graph.hotspots("unknown", 5).total == 0
    assert [(s.corrections, s.rules) for s in graph.hotspots("other", 5).items] == [(1, ())]
    with pytest.raises(RulewheelError, match="project other has no rule"):
        graph.lineage("other", shop.aware)


def answers(graph: Graph, shop: Shop) -> list[object]:
    lineages = [graph.lineage(PROJECT, rule_id) for rule_id in vars(shop).values()]
    return [*lineages, graph.conflicts(PROJECT), graph.hotspots(PROJECT, 10)]


@pytest.fixture(scope="module")
def from_sqlite(tmp_path_factory: pytest.TempPathFactory) -> list[object]:
    with pipelines(tmp_path_factory.mktemp("reference")) as open_one:
        embedded = open_one()
        return answers(SqlGraph(embedded.database), fill(embedded))


def test_every_field_is_as_sqlite_gives_it(graph: Graph, shop: Shop, from_sqlite: list[object]):
    assert answers(graph, shop) == from_sqlite


def test_a_retired_rule_is_marked_and_conflicts_with_nothing(
    pipeline: Pipeline, graph: Graph, shop: Shop
):
    command(
        pipeline,
        link(shop.alone, "CONFLICTS_WITH", shop.clock),
        RetireRule(actor="maintainer", rule_id=shop.alone, reason="It is done."),
    )
    eventually(lambda: graph.lineage(PROJECT, shop.alone).rules[0].retired)
    assert graph.conflicts(PROJECT).total == 1
    command(pipeline, RestoreRule(actor="maintainer", rule_id=shop.alone, reason="It is back."))
    eventually(lambda: graph.conflicts(PROJECT).total == 2)
    ends = {"rule_id": shop.alone, "relation": "CONFLICTS_WITH", "target_id": shop.clock}
    command(pipeline, UnlinkRules(actor="maintainer", **ends))
    eventually(lambda: graph.conflicts(PROJECT).total == 1)


@pytest.fixture(scope="module")
def depot(pipeline: Pipeline) -> dict[str, str]:
    return fill_depot(pipeline)


@pytest.fixture(scope="module")
def analyst(pipeline: Pipeline, tmp_path_factory: pytest.TempPathFactory) -> Cli:
    url = pipeline.settings.database_url
    cli = Cli(pipeline.settings.home, tmp_path_factory.mktemp("analyst"))
    return cli.using(project=DEPOT, database_url=url.get_secret_value() if url else "")


@pytest.fixture(scope="module")
def ask(pipeline: Pipeline, shop, depot, analyst: Cli) -> Callable[..., list[tuple]]:
    """The manual's query where there is Neo4j, and elsewhere the command."""
    namespace, on_neo4j = pipeline.settings.namespace, bool(pipeline.settings.graph_url)
    if on_neo4j:
        graph_of = pipeline.graph  # which waits for the worker
        eventually(lambda: graph_of(DEPOT) and graph_of(YARD))
        marker = "MATCH (n:RulewheelNamespace {namespace: $namespace}) WHERE n.figures_at > $now"
        now = datetime.now(UTC)
        eventually(lambda: cypher(namespace, f"{marker} RETURN 1", now=now))

    def answer(question: str, *columns: str) -> list[tuple]:
        rows = analyst.ok("graph", question, "--json").json["items"]
        if on_neo4j:
            queried = cypher(namespace, QUESTIONS[question], project=DEPOT)
            assert queried == [{name: row[name] for name in queried[0]} for row in rows]
        assert analyst.ok("graph", question).stdout
        return [tuple(row[name] for name in columns) for row in rows]

    return answer


@pytest.fixture(scope="module")
def report(depot, analyst: Cli) -> dict:
    whole = analyst.ok("report", "--json").json
    by_id = {rule["rule_id"]: rule for rule in whole["items"]}
    return {word: by_id[id_] for word, id_ in depot.items()} | {"funnel": whole["funnel"][0]}


def test_the_rules_most_often_wrong_have_the_figures_of_the_report(ask, depot, report):
    columns = "rule_id", "false_findings", "true_findings", "false_positive_rate", "overrides"
    reported = [tuple(report[word][name] for name in columns) for word in ("uv", "utc")]
    expected = [(depot["uv"], 2, 2, 0.5, 0), (depot["utc"], 1, 2, 1 / 3, 0)]
    assert ask("wrong", *columns) == reported == expected


def test_recurrences_and_true_findings_are_counted_by_agent_and_model(ask, report):
    assert ask("agents", "agent", "model", "recurrences", "true_findings", "rules") == [
        ("claude", "large", 0, 3, 2),
        ("cursor", "small", 1, 0, 1),
        (None, None, 0, 1, 1),
    ]
    assert [one["correction_id"] for one in report["utc"]["recurrences"]] == ["utcnow-7"]


def test_a_lesson_is_found_in_each_project_that_has_a_rule_for_it(ask):
    found = {
        tuple((rule["project"], rule["statement"]) for rule in rules if rule["project"] != PROJECT)
        for (rules,) in ask("lessons", "rules")
    }
    assert {lesson for lesson in found if YARD in dict(lesson)} == {
        ((DEPOT, "Use uv, not pip."), (YARD, "Use uv pip install, not pip install.")),
        (
            (DEPOT, "Run the tests before committing."),
            (YARD, "Always run the tests before you commit."),
        ),
    }


def test_rules_that_were_never_evaluated_are_listed_with_guidance_last(ask, depot):
    assert ask("unevaluated", "rule_id") == [(depot["pnpm"],), (depot["tests"],)]


def test_corrections_are_counted_by_week_and_team(ask, report):
    weeks = ask("weeks", "week", "team", "corrections")
    assert weeks == [
        ("2025-04-07", "web", 1),
        ("2025-04-07", None, 30),
        ("2025-03-03", "web", 6),
        ("2025-02-24", None, 10),
    ]
    assert sum(count for *_, count in weeks) == report["funnel"]["corrections"]


def test_a_rule_that_stopped_its_mistake_has_the_interval_of_the_report(ask, depot, report):
    columns = "corrections_before", "corrections_after", "ratio", "interval_low", "interval_high"
    effect = report["utc"]["effect"]
    expected = depot["utc"], 6, 1, effect["ratio"], *effect["interval"]
    assert ask("stopped", "rule_id", *columns) == [expected]


def test_a_what_if_replay_is_alike_in_each_deployment_and_changes_nothing(pipeline, depot, analyst):
    before = pipeline.digest(DEPOT)
    found = analyst.ok("replay", "--what-if", "--set", "min_corrections=8", "--json").json
    assert [one["change"] for one in found["proposals"]] == ["gone"]
    judged = sorted(one["judgement"] for one in found["findings"]["gone"])
    assert (judged, found["notes"]) == (["false", "open", "true", "true"], [])
    assert pipeline.digest(DEPOT) == before
