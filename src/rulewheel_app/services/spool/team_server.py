"""A team's server, over the HTTP API."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Literal, TypeVar

import httpx2
from pydantic import ValidationError

from rulewheel.batches import batches
from rulewheel.domain.values import Value
from rulewheel.errors import NotFoundError, OutageError, RulewheelError, WrongCallError
from rulewheel.events.dead_letter import DeadLetter
from rulewheel.events.envelope import Event, Payload
from rulewheel.events.wire import encode
from rulewheel.limits import MAX_EVENT_BYTES
from rulewheel.text.redaction import redact
from rulewheel_app.config.settings import Settings
from rulewheel_app.config.tls import tls_context
from rulewheel_app.destinations.bundle import Bundle
from rulewheel_app.services.admin.trust import distrusted

_TIMEOUT = httpx2.Timeout(30, connect=5)
_EVENTS_PER_REQUEST = 500
_FAULTS_OF_THE_EVENT = (409, 410, 413, 422)
_ERRORS = {404: NotFoundError, 409: RulewheelError, 422: WrongCallError}
_Answer = TypeVar("_Answer", bound=Value)


class _Result(Value):
    id: str | None
    status: Literal["accepted", "rejected"]
    code: int
    detail: str | None = None


class _Results(Value):
    results: list[_Result]


class _Problem(Value):
    detail: str


class _Weights(Value):
    weights: dict[str, float]


class TeamServer:
    def __init__(self, settings: Settings, folder: Path, project: str) -> None:
        if "server_url" in distrusted(folder):
            raise RulewheelError(
                "nothing is sent to the server that rulewheel.yaml names until you have read "
                "the file and run `rulewheel trust`"
            )
        self._url = f"{str(settings.server_url).rstrip('/')}/api/v1"
        self._project = project
        self._headers = {"Content-Type": "application/json"}
        if token := settings.server_token:
            self._headers["Authorization"] = f"Bearer {token.get_secret_value().strip()}"

    def send(self, events: Sequence[Event[Payload]]) -> dict[str, str]:
        refused = {}
        least = MAX_EVENT_BYTES // _EVENTS_PER_REQUEST
        for batch in batches(map(encode, events), MAX_EVENT_BYTES, lambda e: max(len(e), least)):
            answer = self._ask("events", _Results, b"[" + b",".join(batch) + b"]")
            for result in (result for result in answer.results if result.status == "rejected"):
                if result.code not in _FAULTS_OF_THE_EVENT:  # a better token would get it in
                    raise self._outage(f"refuses the events: {result.detail}")
                refused[str(result.id)] = f"the server refused it: {result.detail}"
        return refused

    def set_aside(self, letters: Sequence[DeadLetter]) -> None:
        """The API takes none, so they stay on this machine."""

    def bundle(self) -> Bundle:
        bundle = self._ask("bundle", Bundle)
        if bundle.project != self._project:
            raise self._outage(f"answers with project {bundle.project}, not {self._project}")
        return bundle

    def signal_weights(self) -> dict[str, float]:
        return self._ask("signal-weights", _Weights).weights

    def call(self, name: str, arguments: bytes) -> bytes:
        """Of a service that is `served`. What it raised there is raised here."""
        response = self._request(f"calls/{name}", arguments)
        if response.status_code == HTTPStatus.OK:
            return response.content
        try:
            detail = _Problem.model_validate_json(response.content).detail
        except ValidationError as error:
            raise self._confused(name, response) from error
        if detail in (HTTPStatus.NOT_FOUND.phrase, HTTPStatus.METHOD_NOT_ALLOWED.phrase):
            raise self._outage("does not know this command: upgrade it to this release")
        if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise self._outage(f"refuses the token in `server_token`: {detail}")
        raise (
            _ERRORS[response.status_code](detail)
            if response.status_code in _ERRORS
            else self._outage(f"failed: {detail}")
        )

    def _ask(self, route: str, form: type[_Answer], body: bytes | None = None) -> _Answer:
        response = self._request(route, body)
        try:
            return form.model_validate_json(response.content)
        except ValidationError as error:
            raise self._confused(route, response) from error

    def _request(self, route: str, body: bytes | None) -> httpx2.Response:
        try:
            return httpx2.request(
                "POST" if body else "GET",
                f"{self._url}/{route}",
                params={"project_id": self._project},
                content=body,
                headers=self._headers,
                timeout=_TIMEOUT,
                verify=tls_context(),
            )
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise self._outage(f"cannot be reached: {error}") from error

    def _confused(self, route: str, response: httpx2.Response) -> OutageError:
        said = " ".join(response.text.split())[:200]
        return self._outage(f"answers {response.status_code} to {route}: {said}")

    def _outage(self, cause: str) -> OutageError:
        return OutageError(redact(f"the server at {self._url.removesuffix('/api/v1')} {cause}"))
