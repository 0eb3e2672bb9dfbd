import math

import pytest

from rulewheel.errors import ModelUnavailableError, WrongCallError
from rulewheel_app.models.endpoint import parse_endpoint
from rulewheel_app.models.hosted_embedder import HostedEmbedder
from tests.support.model_server import ModelServer


@pytest.fixture(params=["gemini", "openai"])
def embedder(request: pytest.FixtureRequest, server: ModelServer) -> HostedEmbedder:
    return HostedEmbedder(server.endpoint(request.param))


def test_vectors_come_back_with_unit_length(embedder: HostedEmbedder, server: ModelServer) -> None:
    server.embed_as([[3, 4], [0, 2]])
    assert embedder.embed(["a", "b"]) == [[0.6, 0.8], [0, 1]]


def test_many_texts_go_in_batches_and_keep_their_order(
    embedder: HostedEmbedder, server: ModelServer
) -> None:
    server.embed_with(lambda text: [int(text), 1])
    vectors = embedder.embed([str(number) for number in range(250)])
    assert [round(x / y) for x, y in vectors] == list(range(250))
    assert len(server.requests) == 3


def test_no_texts_need_no_request(embedder: HostedEmbedder, server: ModelServer) -> None:
    assert embedder.embed([]) == []
    assert server.requests == []


def test_texts_that_a_server_would_refuse_are_made_fit(
    embedder: HostedEmbedder, server: ModelServer
) -> None:
    server.embed_with(lambda text: [1] if 0 < len(text.encode()) <= 2000 else [])
    assert embedder.embed(["", "x" * 100_000, "half a pair \ud83d"]) == [[1]] * 3


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [
        ([[1, 0]], "1 vectors for 2 texts"),
        ([[1, 0]] * 3, "3 vectors for 2 texts"),
        ([[1, 0], [1, 0, 0]], "different lengths"),
        ([[1, 0], [math.nan, 1]], "not finite"),
        ([[1, 0], [math.inf, 1]], "not finite"),
        ([[1, 0], [0, 0]], "zero"),
        ([[], []], "empty"),
    ],
)
def test_unusable_vectors_are_refused(
    embedder: HostedEmbedder, server: ModelServer, vectors: list[list[float]], cause: str
) -> None:
    server.embed_as(vectors)
    with pytest.raises(ModelUnavailableError, match=cause):
        embedder.embed(["a", "b"])


def test_a_server_that_changes_its_vector_length_is_refused(
    embedder: HostedEmbedder, server: ModelServer
) -> None:
    embedder.embed(["a"])
    server.embed_as([[1, 0]])
    with pytest.raises(ModelUnavailableError, match="different lengths"):
        embedder.embed(["a"])


def test_gemini_is_asked_for_vectors_that_compare_texts(server: ModelServer) -> None:
    HostedEmbedder(server.endpoint("gemini")).embed(["a"])
    assert "SEMANTIC_SIMILARITY" in server.requests[0].text


def name(spelling: str, url: str | None = None, key: str | None = None) -> str:
    return HostedEmbedder(parse_endpoint(spelling, url, key)).name


def test_the_name_differs_by_provider_model_and_server(monkeypatch: pytest.MonkeyPatch) -> None:
    names = [name("openai:a"), name("gemini:a"), name("openai:b")]
    names += [name("openai:a", "http://localhost:1/v1"), name("openai:a", "http://localhost:2/v1")]
    monkeypatch.setenv("OPENAI_BASE_URL", "http://me:secret@localhost:3/v1")
    names.append(name("openai:a"))
    assert len(set(names)) == len(names)
    assert "secret" not in names[-1]


def test_the_name_survives_a_new_key_and_a_trailing_slash() -> None:
    assert name("openai:a", "http://localhost/v1/", "new") == name(
        "openai:a", "http://localhost/v1"
    )


def test_anthropic_is_refused_as_an_embedder() -> None:
    with pytest.raises(WrongCallError, match="no embeddings"):
        name("anthropic:claude")
