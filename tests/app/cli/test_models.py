from collections.abc import Iterator

import pytest

from tests.support.cli import Cli
from tests.support.model_server import ModelServer, answer_of
from tests.support.samples import remark, utcnow, utcnows

pytestmark = pytest.mark.embedded_only


@pytest.fixture
def server() -> Iterator[ModelServer]:
    with ModelServer() as server:
        yield server


@pytest.fixture
def worded(cli: Cli, server: ModelServer) -> Cli:
    return cli.using(model="openai:scripted", model_url=server.url())


def code_check(pattern: str, **fields: str) -> dict[str, object]:
    rule = {"language": "python", "rule": {"pattern": pattern}, **fields}
    return {"kind": "code", "rules": [rule]}


def test_a_model_words_the_rule_and_a_replay_asks_it_nothing(
    worded: Cli, server: ModelServer
) -> None:
    server.suggest(statement="Use aware times.")
    worded = worded.using(embedder="openai:scripted", embedder_url=server.url())
    worded.learn(utcnows())
    assert worded.only("rules")["statement"] == "Use aware times."
    asked, before = len(server.requests), worded.digest()
    worded.ok("rebuild")
    worded.using(project="copy").ok("import", "journal", "-", stdin=worded.ok("export").stdout)
    assert (len(server.requests), worded.digest()) == (asked, before)


@pytest.mark.parametrize("pattern", ["datetime.$F($$$A)", "absent()", "((("])
def test_a_suggested_check_that_fails_the_back_test_is_dropped(
    worded: Cli, other: Cli, server: ModelServer, pattern: str
) -> None:
    # A check that is no code is refused, and the model is asked again.
    server.say(answer_of(check=code_check(pattern)), answer_of())
    worded.ingest(utcnows())
    other.ingest(utcnows())
    assert worded.only("proposals")["worded_by"] == "openai:scripted"
    assert worded.only("proposals")["check"] == other.only("proposals")["check"]


def test_a_suggested_check_that_does_better_is_taken(worded: Cli, server: ModelServer) -> None:
    server.suggest(check=code_check("datetime.utcnow()", fix="datetime.now(UTC)"))
    # Nested too deeply for the built-in synthesis to study.
    deep = "\nx = " + "[" * 200 + "]" * 200 + "\n"
    worded.ingest(r | {s: r[s] + deep for s in ("before", "after")} for r in utcnows())
    assert worded.only("proposals")["check"]["rules"][0]["rule"] == {"pattern": "datetime.utcnow()"}


def test_a_model_does_not_overrule_a_persons_words(worded: Cli) -> None:
    worded.ingest(utcnows())
    worded.ok("proposals", "edit", worded.only("proposals")["id"], "--statement", "Mine.")
    worded.ingest([utcnow(3)])
    assert worded.only("proposals")["statement"] == "Mine."


@pytest.mark.parametrize("trouble", ["fail", "delay"])
def test_a_failing_or_slow_model_leaves_the_built_in_draft(
    worded: Cli, server: ModelServer, trouble: str
) -> None:
    getattr(server, trouble)()
    assert "The model gave no" in worded.using(model_timeout=0.3).ingest(utcnows()).stderr
    proposal = worded.only("proposals")
    assert proposal["worded_by"] is None
    assert "utcnow" in proposal["statement"]


def test_with_no_embedding_model_it_says_so_once_and_carries_on(cli: Cli) -> None:
    result = cli.using(embedder="minilm", minilm_folder=cli.folder, batch_size=1).ingest(utcnows())
    assert result.stderr.count("No embedding model") == 1
    assert result.json["pending_proposals"] == 1


def test_minilm_clusters_paraphrases_that_words_alone_do_not(cli: Cli, other: Cli) -> None:
    said = [
        "Run the tests before you commit.",
        "Before you commit anything, run the test suite.",
        "Please execute the tests before each commit.",
    ]
    rows = [remark(number, text) for number, text in enumerate(said)]
    assert other.ingest(rows).json["pending_proposals"] == 0
    assert cli.using(embedder="minilm").ingest(rows).json["pending_proposals"] == 1
