"""A reader on Gemini, Anthropic or an OpenAI-compatible server."""

from typing import TYPE_CHECKING

from rulewheel_app.models.endpoint import Endpoint
from rulewheel_app.models.hosted_call import UnusableAnswerError, call

if TYPE_CHECKING:
    from httpx2 import AsyncClient


class HostedReader:
    """Asks for JSON as plain text: small servers lack tool calls and response formats."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self.recipient = endpoint.name
        self.tokens_counted = 0

    @property
    def name(self) -> str:
        return self._endpoint.label

    def reply(self, instructions: str, message: str) -> str:
        return call(self._endpoint, lambda http: self._ask(http, instructions, message))

    async def _ask(self, http: "AsyncClient", instructions: str, message: str) -> str:
        from pydantic_ai.direct import model_request
        from pydantic_ai.messages import ModelRequest, SystemPromptPart, UserPromptPart

        from rulewheel_app.models.hosted_clients import chat_model

        question = ModelRequest([SystemPromptPart(instructions), UserPromptPart(message)])
        response = await model_request(chat_model(self._endpoint, http), [question])
        if not (response.text or response.finish_reason):  # the server's fault, not the task's
            raise UnusableAnswerError("the server's answer holds no reply")
        self.tokens_counted += response.usage.input_tokens
        return response.text or ""
