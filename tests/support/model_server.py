"""A scripted model server on loopback, speaking the Gemini, Anthropic and OpenAI wire formats.

with ModelServer() as server:
    server.suggest(statement="Use the logger.")
    HostedReader(server.endpoint("gemini")).reply(instructions, task)
    assert len(server.requests) == 1
"""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import Any, Self

from rulewheel_app.models.endpoint import Endpoint, parse_endpoint

LESSON = {
    "statement": "Log with `logger.info`, not `print`.",
    "rationale": "Printed lines never reach the log.",
}


def answer_of(**fields: object) -> str:
    return json.dumps({"lessons": [{**LESSON, **fields}]})


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    text: str

    @property
    def body(self) -> Any:
        return json.loads(self.text)


class ModelServer:
    """Each script holds until it is replaced. Unscripted, it suggests LESSON."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self._answers = [answer_of()]
        self._vectors: Callable[[list[str]], Sequence[Sequence[float]]] = _letter_counts
        self._failure: tuple[int, bytes] | None = None
        self._failures_left: int | None = None
        self._delay = 0.0
        self._trickle = False
        self._closed = Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())

    def __enter__(self) -> Self:
        Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._http.shutdown()
        self._http.server_close()

    def url(self, provider: str = "openai") -> str:
        """The value for `model_url` or `embedder_url`."""
        root = f"http://127.0.0.1:{self._http.server_port}"
        return f"{root}/v1" if provider == "openai" else root

    def endpoint(
        self, provider: str = "openai", api_key: str | None = None, timeout_seconds: float = 60
    ) -> Endpoint:
        return parse_endpoint(f"{provider}:scripted", self.url(provider), api_key, timeout_seconds)

    def suggest(self, **fields: object) -> None:
        """Answer with LESSON, changed by these fields."""
        self.say(answer_of(**fields))

    def say(self, *answers: str) -> None:
        """Answer with these texts in turn, then keep repeating the last."""
        self._answers = list(answers)

    def embed_with(self, vector: Callable[[str], Sequence[float]]) -> None:
        self._vectors = lambda texts: [vector(text) for text in texts]

    def embed_as(self, vectors: Sequence[Sequence[float]]) -> None:
        """Answer with exactly these vectors, however many texts were sent."""
        self._vectors = lambda _: vectors

    def fail(self, status: int = 400, message: str = "scripted", times: int | None = None) -> None:
        """Refuse every request, or the next `times`. Clients retry a 429 and a 5xx twice."""
        error = {"type": "error", "error": {"code": status, "type": "error", "message": message}}
        self._failure, self._failures_left = (status, json.dumps(error).encode()), times

    def garble(self, body: bytes) -> None:
        """Answer 200 with these bytes."""
        self._failure, self._failures_left = (200, body), None

    def delay(self, seconds: float = 3600) -> None:
        """Wait before each answer, but not past the server's end."""
        self._delay = seconds

    def trickle(self) -> None:
        """Send blanks for ever, so that no single read times out."""
        self._trickle = True

    def recover(self) -> None:
        """Undo `fail`, `garble`, `delay` and `trickle`."""
        self._failure, self._delay, self._trickle = None, 0.0, False

    def _respond(self, request: Request) -> tuple[int, bytes]:
        if self._failure and self._failures_left != 0:
            if self._failures_left:
                self._failures_left -= 1
            return self._failure
        path = request.path.partition("?")[0]
        for ending, embeddings in _EMBEDDING_FORMATS.items():
            if path.endswith(ending):
                return 200, json.dumps(embeddings(request.body, self._vectors)).encode()
        for ending, chat in _CHAT_FORMATS.items():
            if path.endswith(ending):
                answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
                return 200, json.dumps(chat(answer)).encode()
        return 404, b'{"error": {"message": "no such route"}}'

    def _serve(self, http: BaseHTTPRequestHandler) -> None:
        text = http.rfile.read(int(http.headers.get("content-length", 0))).decode()
        request = Request(http.path, {k.lower(): v for k, v in http.headers.items()}, text)
        self.requests.append(request)
        self._closed.wait(self._delay)
        status, body = self._respond(request)
        # A client that ran out of time has hung up.
        with suppress(ConnectionError):
            http.send_response(status)
            http.send_header("content-type", "application/json")
            http.send_header("retry-after-ms", "1")
            http.end_headers()
            while self._trickle and not self._closed.wait(0.05):
                http.wfile.write(b" ")
            if http.command != "HEAD":
                http.wfile.write(body)

    def _handler(self) -> type[BaseHTTPRequestHandler]:
        serve = self._serve

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                serve(self)

            do_GET = do_HEAD = do_POST

            def log_message(self, format: str, *args: Any) -> None:
                """The requests are recorded instead."""

        return Handler


def _letter_counts(texts: list[str]) -> list[list[float]]:
    return [[1, *map(text.lower().count, "abcdefghijklmnopqrstuvwxyz")] for text in texts]


def _openai_chat(text: str) -> dict[str, Any]:
    message = {"role": "assistant", "content": text}
    return {
        "id": "chat-1",
        "object": "chat.completion",
        "created": 1,
        "model": "scripted",
        "choices": [{"index": 0, "finish_reason": "stop", "message": message}],
    }


def _anthropic_chat(text: str) -> dict[str, Any]:
    return {
        "id": "message-1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "text", "text": text}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def _gemini_chat(text: str) -> dict[str, Any]:
    content = {"role": "model", "parts": [{"text": text}]}
    return {"candidates": [{"content": content, "finishReason": "STOP"}]}


def _openai_embeddings(body: Any, vectors: Callable[[list[str]], Any]) -> dict[str, Any]:
    data = [
        {"object": "embedding", "index": index, "embedding": list(vector)}
        for index, vector in enumerate(vectors(body["input"]))
    ]
    return {"object": "list", "model": "scripted", "data": data}


def _gemini_embeddings(body: Any, vectors: Callable[[list[str]], Any]) -> dict[str, Any]:
    texts = [request["content"]["parts"][0]["text"] for request in body["requests"]]
    return {"embeddings": [{"values": list(vector)} for vector in vectors(texts)]}


_CHAT_FORMATS = {
    "/v1/chat/completions": _openai_chat,
    "/v1/messages": _anthropic_chat,
    ":generateContent": _gemini_chat,
}
_EMBEDDING_FORMATS = {
    "/v1/embeddings": _openai_embeddings,
    ":batchEmbedContents": _gemini_embeddings,
}
