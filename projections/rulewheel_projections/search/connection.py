"""Reaching Elasticsearch or OpenSearch, each through its own client, which loads on first use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Any, Literal
from urllib.parse import SplitResult, unquote, urlsplit

from rulewheel.deadlines import Calls, NoAnswerError
from rulewheel.errors import OutageError, RulewheelError, WrongCallError

_TIMEOUT_SECONDS = 15
_PORTS = {"http": 80, "https": 443}
_LONGEST_CAUSE = 300
_NOT_ELASTICSEARCH = "it is not Elasticsearch. For OpenSearch, set search_engine to opensearch"


@dataclass(frozen=True)
class SearchAddress:
    url: str = field(repr=False)
    engine: Literal["elasticsearch", "opensearch"] = "elasticsearch"
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    ca_file: Path | None = None


class SearchRefusedError(OutageError):
    """The server answered, with an error."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Connection:
    def __init__(self, address: SearchAddress) -> None:
        self._address = address
        self._opening = Lock()
        self._client: Any = None

    def call(self, request: Callable[[Any], Any]) -> Any:
        """The answer's JSON. `request` gets either client, so it may use only what both have."""
        on_opensearch = self._address.engine == "opensearch"
        send = self._on_opensearch if on_opensearch else self._on_elasticsearch
        try:
            import_module(self._address.engine + "py" * on_opensearch)  # not on the server's time
            return self._calls.make(partial(send, request), _TIMEOUT_SECONDS)
        except NoAnswerError as error:
            raise OutageError(self.failure(error)) from error
        except ImportError as error:
            raise RulewheelError(
                f"a search server needs Rulewheel's `cluster` extra installed: {error}"
            ) from error

    @cached_property
    def _calls(self) -> Calls:
        return Calls("search", f"the search server {self._url}")

    def failure(self, cause: object) -> str:
        return f"cannot use the search server {self._url}: {str(cause)[:_LONGEST_CAUSE]}"

    def close(self) -> None:
        with self._opening:
            if self._client is not None:
                self._client.close()
                self._client = None

    def _on_elasticsearch(self, request: Callable[[Any], Any]) -> Any:
        import elasticsearch

        def opened() -> Any:
            key, login = self._address.api_key, self._login
            proof = {"api_key": key} if key else {"basic_auth": login} if login else {}
            return elasticsearch.Elasticsearch(
                self._url, request_timeout=_TIMEOUT_SECONDS, **self._options(proof)
            )

        try:
            return request(self._once(opened)).body
        except elasticsearch.ApiError as error:
            # OpenSearch answers 406 to this client's media types.
            if isinstance(error, elasticsearch.UnsupportedProductError) or error.meta.status == 406:
                raise OutageError(self.failure(_NOT_ELASTICSEARCH)) from error
            raise self._refusal(error.meta.status, error.body) from error
        except elasticsearch.TransportError as error:
            cause = error.errors[0] if error.errors else error.message
            raise OutageError(self.failure(cause)) from error

    def _on_opensearch(self, request: Callable[[Any], Any]) -> Any:
        import opensearchpy

        def opened() -> Any:
            key, login = self._address.api_key, self._login
            headers = {"authorization": f"ApiKey {key}"}
            proof = {"headers": headers} if key else {"http_auth": login} if login else {}
            return opensearchpy.OpenSearch(
                self._url, timeout=_TIMEOUT_SECONDS, **self._options(proof)
            )

        try:
            answer = request(self._once(opened))
        except opensearchpy.ConnectionError as error:
            raise OutageError(self.failure(error.error)) from error
        except opensearchpy.TransportError as error:
            raise self._refusal(int(error.status_code), error.info) from error
        except opensearchpy.OpenSearchException as error:
            raise OutageError(self.failure(error)) from error
        if not isinstance(answer, dict):
            raise OutageError(self.failure("it does not answer as OpenSearch does"))
        return answer

    def _once(self, opened: Callable[[], Any]) -> Any:
        with self._opening:
            if self._client is None:
                self._client = opened()
            return self._client

    def _options(self, proof: dict[str, Any]) -> dict[str, Any]:
        options = proof | {"max_retries": 0}  # a worker retries, and a person should not wait
        if (file := self._address.ca_file) and self._parts.scheme == "https":
            if not file.is_file():
                raise WrongCallError(f"search_ca_file names no file: {file}")
            options["ca_certs"] = str(file)
        return options

    def _refusal(self, status: int, body: object) -> SearchRefusedError:
        cause = reason(body.get("error")) if isinstance(body, dict) else ""
        if status == 401:
            cause = "check search_user and search_password, or search_api_key"
        return SearchRefusedError(
            self.failure(f"HTTP {status}: {cause}".removesuffix(": ")), status
        )

    @property
    def _parts(self) -> SplitResult:
        try:
            parts = urlsplit(self._address.url)
            if parts.scheme in _PORTS and parts.hostname and parts.port != 0:
                return parts
        except ValueError:
            pass  # its message might quote a password
        raise WrongCallError("search_url must look like https://HOST:PORT")

    @property
    def _url(self) -> str:
        """Without credentials, and with a port, since the clients assume different ones."""
        parts = self._parts
        port = "" if parts.port else f":{_PORTS[parts.scheme]}"
        place = parts.netloc.rpartition("@")[2].removesuffix(":")
        return f"{parts.scheme}://{place}{port}{parts.path.rstrip('/')}"

    @property
    def _login(self) -> tuple[str, str] | None:
        user = self._address.user or unquote(self._parts.username or "")
        password = self._address.password or unquote(self._parts.password or "")
        return (user, password) if user else None


def reason(error: object) -> str:
    """From the `error` of an answer, or of one item of a bulk answer."""
    if isinstance(error, dict):
        return f"{error.get('type')}: {error.get('reason')}"
    return str(error or "")
