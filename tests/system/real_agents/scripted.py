"""A model on loopback that makes the tool calls it is given, one a turn, and then stops."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import Any, Self

TOKENS = 1234  # what it says that each request held


@dataclass(frozen=True)
class Call:
    """Text for `arguments` is a free-form tool's input."""

    tool: str
    arguments: dict[str, Any] | str
    namespace: str | None = None


class ScriptedModel:
    """It speaks Anthropic's Messages API, OpenAI's Responses API and Gemini's, all streamed."""

    def __init__(self, calls: Sequence[Call | None]) -> None:
        """In place of a call, None tries to finish."""
        self.requests: list[dict[str, Any]] = []
        self._calls = list(enumerate(calls))
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                model._serve(self, body)

            def log_message(self, *_: object) -> None:
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self) -> Self:
        Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._http.shutdown()
        self._http.server_close()

    def told(self, turn: int) -> str:
        """What the model was told anew before this turn: 0 is the start, 1 follows one call."""
        request = self.requests[turn]
        items = request.get("messages") or request.get("contents") or request["input"]
        own = [n for n, item in enumerate(items) if _is_the_models(item)]
        return json.dumps(items[max(own, default=-1) + 1 :], ensure_ascii=False)

    def _serve(self, http: BaseHTTPRequestHandler, body: dict[str, Any]) -> None:
        _stream(http, self._answer(body))

    def _answer(self, body: dict[str, Any]) -> Iterator[dict[str, Any]]:
        # A request without tools is the client's own, as for a conversation's title.
        is_turn = bool(body.get("tools") and (body.get("stream") or "contents" in body))
        self.requests += [body] * is_turn
        number, call = self._calls.pop(0) if is_turn and self._calls else (99, None)
        return _dialect(body)(number, call)


class ScriptedReader(ScriptedModel):
    """It gives its replies in turn, and repeats the last."""

    def __init__(self, *replies: str | int | None) -> None:
        """A number is an HTTP status to fail with. None never answers."""
        super().__init__([])
        self._replies, self._closed = list(replies), Event()

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        super().__exit__()

    def _serve(self, http: BaseHTTPRequestHandler, body: dict[str, Any]) -> None:
        self.requests.append(body)
        if "responseJsonSchema" in body.get("generationConfig", {}):  # Gemini is picking a model
            http.send_error(400)
            return
        reply = self._replies.pop(0) if self._replies[1:] else self._replies[0]
        if reply is None:
            self._closed.wait()
        elif isinstance(reply, int):
            http.send_response(reply)
            http.send_header("Content-Type", "application/json")
            http.end_headers()
            http.wfile.write(json.dumps({"error": {"code": reply, "message": "Scripted"}}).encode())
        else:
            _stream(http, _dialect(body)(0, None, reply))


def _stream(http: BaseHTTPRequestHandler, events: Iterator[dict[str, Any]]) -> None:
    http.send_response(200)
    http.send_header("Content-Type", "text/event-stream")
    http.end_headers()
    for event in events:
        name = f"event: {event['type']}\n" if "type" in event else ""
        http.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


def _dialect(body: dict[str, Any]) -> Callable[..., Iterator[dict[str, Any]]]:
    return _messages if "messages" in body else _candidates if "contents" in body else _responses


def _candidates(number: int, call: Call | None, text: str = "Done.") -> Iterator[dict[str, Any]]:
    part = {"functionCall": {"name": call.tool, "args": call.arguments}} if call else {"text": text}
    content = {"role": "model", "parts": [part]}
    usage = {"promptTokenCount": TOKENS, "candidatesTokenCount": 1, "totalTokenCount": TOKENS + 1}
    yield {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}


def _is_the_models(item: dict[str, Any]) -> bool:
    return item.get("role") in ("assistant", "model") or item.get("type", "").endswith("_call")


def _messages(number: int, call: Call | None, text: str = "Done.") -> Iterator[dict[str, Any]]:
    usage = {"input_tokens": TOKENS, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "scripted"}
    block: dict[str, Any] = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": text}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    yield {"type": "message_start", "message": message | {"content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": stop, "usage": usage}
    yield {"type": "message_stop"}


def _responses(number: int, call: Call | None, text: str = "Done.") -> Iterator[dict[str, Any]]:
    item: dict[str, Any]
    if call is None:
        content = [{"type": "output_text", "text": text}]
        item = {"type": "message", "role": "assistant", "content": content}
    else:
        item = {"call_id": f"call_{number}", "name": call.tool, "namespace": call.namespace}
        if isinstance(call.arguments, str):
            item |= {"type": "custom_tool_call", "input": call.arguments}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call.arguments)}
    response = {"id": f"resp_{number}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": TOKENS, "output_tokens": 1, "total_tokens": TOKENS + 1}
    yield {"type": "response.completed", "response": response | {"usage": usage}}
