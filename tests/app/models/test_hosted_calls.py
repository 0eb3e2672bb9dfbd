"""What holds for every hosted model, reader or embedder."""

import asyncio
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from rulewheel.errors import ModelUnavailableError
from rulewheel_app.models.endpoint import Endpoint, parse_endpoint
from rulewheel_app.models.hosted_embedder import HostedEmbedder
from rulewheel_app.models.hosted_reader import HostedReader
from tests.support.model_server import ModelServer

KEY = "made-up-key-0123456789"
VARIABLES = {
    "gemini": ("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": ("OPENAI_API_KEY", "OPENAI_BASE_URL"),
}
KEY_HEADERS = {
    "gemini": ("x-goog-api-key", KEY),
    "anthropic": ("authorization", f"Bearer {KEY}"),
    "openai": ("authorization", f"Bearer {KEY}"),
}


def read(endpoint: Endpoint) -> object:
    return HostedReader(endpoint).reply("Answer.", "A task.")


def embed(endpoint: Endpoint) -> object:
    return HostedEmbedder(endpoint).embed(["some text"])


@dataclass(frozen=True)
class Use:
    provider: str
    call: Callable[[Endpoint], object]


@pytest.fixture(
    params=[Use(name, read) for name in VARIABLES] + [Use("gemini", embed), Use("openai", embed)],
    ids=lambda use: f"{use.provider}-{use.call.__name__}",
)
def use(request: pytest.FixtureRequest) -> Use:
    chosen: Use = request.param
    return chosen


def test_the_given_key_is_sent(use: Use, server: ModelServer) -> None:
    use.call(server.endpoint(use.provider, api_key=KEY))
    assert KEY_HEADERS[use.provider] in server.requests[0].headers.items()


def test_the_usual_key_goes_to_the_usual_server(
    use: Use, server: ModelServer, monkeypatch: pytest.MonkeyPatch
) -> None:
    key_variable, server_variable = VARIABLES[use.provider]
    monkeypatch.setenv(key_variable, KEY)
    monkeypatch.setenv(server_variable, server.url(use.provider))
    use.call(parse_endpoint(f"{use.provider}:scripted"))
    assert KEY_HEADERS[use.provider] in server.requests[0].headers.items()


def test_a_custom_server_gets_nothing_from_the_environment(
    use: Use, server: ModelServer, monkeypatch: pytest.MonkeyPatch
) -> None:
    for name in (VARIABLES[use.provider][0], "ANTHROPIC_AUTH_TOKEN", "OPENAI_ORG_ID"):
        monkeypatch.setenv(name, KEY)
    for name in ("ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"x-gateway: {KEY}")
    use.call(server.endpoint(use.provider))
    assert KEY not in repr(server.requests)
    assert KEY_HEADERS[use.provider][0] not in server.requests[0].headers


def test_a_missing_key_is_named_before_any_request(
    use: Use, server: ModelServer, monkeypatch: pytest.MonkeyPatch
) -> None:
    key_variable, server_variable = VARIABLES[use.provider]
    monkeypatch.setenv(server_variable, server.url(use.provider))
    with pytest.raises(ModelUnavailableError, match=key_variable):
        use.call(parse_endpoint(f"{use.provider}:scripted"))
    assert server.requests == []


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_refusal_gives_a_short_cause_without_the_key(
    use: Use, server: ModelServer, status: int
) -> None:
    server.fail(status, f"you sent {KEY}\n" + "and more " * 200)
    with pytest.raises(ModelUnavailableError, match=f"HTTP {status}") as failure:
        use.call(server.endpoint(use.provider, api_key=KEY))
    assert KEY not in "".join(traceback.format_exception(failure.value))
    assert len(str(failure.value)) < 250


def test_a_passing_outage_is_retried(use: Use, server: ModelServer) -> None:
    server.fail(503, times=1)
    assert use.call(server.endpoint(use.provider))


def test_a_server_that_is_not_listening_is_unavailable(use: Use) -> None:
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        with pytest.raises(ModelUnavailableError, match="cannot reach"):
            use.call(parse_endpoint(f"{use.provider}:scripted", url))


@pytest.mark.parametrize("body", [b"", b"<html>", b"\xff\xfe", b"{}", b"[1]", b'{"data": 3}'])
def test_garbage_is_unavailable(use: Use, server: ModelServer, body: bytes) -> None:
    server.garble(body)
    with pytest.raises(ModelUnavailableError):
        use.call(server.endpoint(use.provider))


@pytest.mark.parametrize("stall", [ModelServer.delay, ModelServer.trickle])
def test_an_answer_that_never_ends_meets_the_time_limit(
    use: Use, server: ModelServer, stall: Callable[[ModelServer], None]
) -> None:
    stall(server)
    with pytest.raises(ModelUnavailableError, match=r"no answer within 0\.5 s"):
        use.call(server.endpoint(use.provider, timeout_seconds=0.5))


def test_calls_work_from_plain_threads_again_and_again(use: Use, server: ModelServer) -> None:
    with ThreadPoolExecutor(2) as threads:
        answers = list(threads.map(use.call, [server.endpoint(use.provider)] * 4))
    assert answers == [answers[0]] * 4


def test_a_call_works_inside_an_event_loop(use: Use, server: ModelServer) -> None:
    async def inside() -> object:
        return use.call(server.endpoint(use.provider))

    assert asyncio.run(inside())


def test_without_the_extra_the_failure_says_how_to_install_it(
    server: ModelServer, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(sys.modules, "pydantic_ai.models.openai", None)
    with pytest.raises(ModelUnavailableError, match=r"pip install '\.\[models\]'"):
        read(server.endpoint())


def test_building_the_models_loads_no_heavy_library() -> None:
    program = """
import sys
from rulewheel_app.models.endpoint import parse_endpoint
from rulewheel_app.models.hosted_embedder import HostedEmbedder
from rulewheel_app.models.hosted_reader import HostedReader
from rulewheel_app.models.minilm import MiniLM
endpoint = parse_endpoint("openai:small")
MiniLM().name, HostedEmbedder(endpoint).name, HostedReader(endpoint).name
heavy = {"numpy", "onnxruntime", "tokenizers", "huggingface_hub", "pydantic_ai", "httpx2"}
print(sorted(heavy & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
