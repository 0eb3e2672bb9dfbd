"""Whether rules that were written apart teach one lesson."""

import pytest

from rulewheel.domain.vectors import pack
from rulewheel.learning.comparing import lesson_groups
from rulewheel.learning.comparing.lesson_groups import lessons_among
from rulewheel.learning.comparing.lesson_likeness import ALIKE, Teaching, likeness
from rulewheel_app.models.hosted_embedder import HostedEmbedder
from tests.support.graphs import pattern, prose, swap

CLOCK = pattern("Use aware times.", "$D.utcnow()", "datetime.utcnow()", "datetime.now(UTC)", "a/**")


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        (CLOCK, pattern("No naive clocks.", "$X.utcnow()", "dt.utcnow()", "dt.now(UTC)"), True),
        (CLOCK, pattern("Zones!", "datetime.utcnow()", "datetime.utcnow()", "now(UTC)"), True),
        (CLOCK, pattern("Use aware times.", "$D.today()", "date.today()", "today(UTC)"), False),
        (swap("npm", "pnpm"), swap("npm install", "pnpm install", "web/**"), True),
        (swap("npm", "pnpm"), swap("npm", "yarn"), False),
        (swap("npm", "pnpm"), swap("pnpm", "npm"), False),
        (swap("npm", "pnpm"), prose("Use pnpm instead of npm."), True),
    ],
)
def test_checks_are_compared_by_what_they_do(one, other, alike):
    for pair in ((one, other), (other, one)):
        assert (likeness(*map(Teaching, pair)) >= ALIKE) is alike


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always mock the database.", "Never mock the database."),
        ("Indent with tabs, not spaces.", "Indent with spaces, not tabs."),
        ("Keep lines under 80 characters.", "Keep lines under 100 characters."),
        ("Install with pnpm.", "Install with yarn."),
        ("Rebase before the review.", "Rebase after the review."),
        ("Не трогай миграции.", "Пиши тесты сразу."),
    ],
)
def test_a_near_miss_stays_apart_even_where_a_model_sees_no_difference(one, other):
    same = {"model": pack("model", [1, 0]).vector}
    assert likeness(Teaching(prose(one), same), Teaching(prose(other), same)) < ALIKE


def test_each_rule_costs_a_bounded_number_of_comparisons(monkeypatch):
    calls = []
    monkeypatch.setattr(lesson_groups, "likeness", lambda *pair: calls.append(1) or likeness(*pair))
    vectors = {"model": pack("model", [1, 0]).vector}
    teachings = [Teaching(prose(f"Keep lines under {n % 100}."), vectors) for n in range(200)]

    assert lessons_among(teachings) == [[n, n + 100] for n in range(100)]
    assert len(calls) < 10 * len(teachings)


def test_rules_in_other_words_are_one_lesson_and_no_evidence_is_shown(cli):
    cli = cli.using(embedder="minilm")
    said, web = "Always run the tests before you commit", cli.using(project="web")
    web.learn([{"id": "private-id", "text": said, "author": "private-name"}])
    web.ingest([{"text": "Never delete files without asking me."}])  # not approved
    for statement in (
        "Do not commit until the test suite has been run.",
        "Run the linter before you commit.",
        "Never delete files without asking me.",
    ):
        api = cli.using(project="api")
        api.approve(api.ok("rules", "add", statement, "--json").json["id"])

    shown = cli.ok("graph", "lessons", "--json")

    (lesson,) = shown.json["items"]
    assert [(rule["project"], rule["statement"]) for rule in lesson["rules"]] == [
        ("api", "Do not commit until the test suite has been run."),
        ("web", f"{said}."),
    ]
    assert "private" not in shown.stdout
    assert "2 projects" in cli.ok("graph", "lessons").stdout


def test_one_projects_hosted_embedder_is_not_sent_the_rules_of_others(cli, monkeypatch):
    monkeypatch.setattr(HostedEmbedder, "embed", lambda *_: pytest.fail("they were sent"))
    for one in (cli.using(project="web"), cli.using(project="api")):
        one.approve(one.ok("rules", "add", "Keep commits small.", "--json").json["id"])
    hosted = cli.using(embedder="openai:small", embedder_key="unused")

    shown = hosted.ok("graph", "lessons", "--json")

    assert (shown.json["total"], "not sent" in shown.stderr) == (1, True)
