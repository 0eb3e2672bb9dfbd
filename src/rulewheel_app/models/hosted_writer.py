"""A rule's wording from Gemini, Anthropic or an OpenAI-compatible server."""

from typing import TYPE_CHECKING

from rulewheel.domain.model_ports import Brief, Suggestion
from rulewheel_app.models import wording_prompt
from rulewheel_app.models.endpoint import Endpoint
from rulewheel_app.models.hosted_call import UnusableAnswerError, call

if TYPE_CHECKING:
    from httpx2 import AsyncClient


class HostedWriter:
    """Asks for JSON as plain text: small servers lack tool calls and response formats."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    @property
    def name(self) -> str:
        return self._endpoint.label

    def suggest(self, brief: Brief) -> Suggestion:
        return call(self._endpoint, lambda http: self._ask(http, brief))

    async def _ask(self, http: "AsyncClient", brief: Brief) -> Suggestion:
        from pydantic_ai.direct import model_request
        from pydantic_ai.messages import ModelRequest, SystemPromptPart, UserPromptPart

        from rulewheel_app.models.hosted_clients import chat_model

        model = chat_model(self._endpoint, http)
        question = ModelRequest(
            [SystemPromptPart(wording_prompt.INSTRUCTIONS), UserPromptPart(brief.model_dump_json())]
        )
        reply = await model_request(model, [question])
        try:
            return wording_prompt.read_suggestion(reply.text or "")
        except UnusableAnswerError as error:
            complaint = ModelRequest([UserPromptPart(wording_prompt.ask_again(error))])
        reply = await model_request(model, [question, reply, complaint])
        return wording_prompt.read_suggestion(reply.text or "")
