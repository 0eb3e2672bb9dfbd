"""Where Kafka is, how to sign in, and what the topics are called there."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from rulewheel.deadlines import NoAnswerError
from rulewheel.errors import OutageError, RulewheelError, WrongCallError
from rulewheel.events.envelope import Topic


@dataclass(frozen=True)
class Broker:
    """`servers` is `host:port`, or several with commas. `namespace` starts every topic's name."""

    servers: str
    namespace: str = "rulewheel"
    security: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    cert_file: Path | None = None
    key_file: Path | None = None
    timeout_seconds: float = 15

    def __post_init__(self) -> None:
        if not all(address.rpartition(":")[2].isdecimal() for address in self.addresses):
            raise WrongCallError("Kafka's servers must look like HOST:PORT,HOST:PORT")
        if self.uses_sasl and not (self.user and self.password):
            raise WrongCallError(f"{self.security} needs a Kafka user and password")

    @property
    def addresses(self) -> list[str]:
        return [address.strip() for address in self.servers.split(",")]

    @property
    def uses_sasl(self) -> bool:
        return self.security.startswith("SASL")

    def name_of(self, topic: Topic) -> str:
        return self.namespace + topic.removeprefix("rulewheel")

    def tls(self) -> ssl.SSLContext | None:
        if not self.security.endswith("SSL"):
            return None
        try:
            context = ssl.create_default_context(cafile=self.ca_file)
            if self.cert_file:
                context.load_cert_chain(self.cert_file, self.key_file)
        except OSError as error:
            raise WrongCallError(f"cannot load Kafka's certificate files: {error}") from error
        return context

    def client_options(self) -> dict[str, Any]:
        """For any of kafka-python's clients."""
        milliseconds = int(self.timeout_seconds * 1000)
        options: dict[str, Any] = {
            "bootstrap_servers": self.addresses,
            "bootstrap_timeout_ms": milliseconds,
            "request_timeout_ms": milliseconds,
            "client_id": "rulewheel",
            "security_protocol": self.security,
            "ssl_context": self.tls(),
        }
        if self.uses_sasl:
            options["sasl_mechanism"] = self.sasl_mechanism
            options["sasl_plain_username"] = self.user
            options["sasl_plain_password"] = self.password
        return options

    @contextmanager
    def reached(self) -> Iterator[None]:
        """Around any use of kafka-python, to turn its failures into one kind."""
        try:
            from kafka.errors import KafkaError
        except ImportError as error:
            raise RulewheelError("Kafka needs Rulewheel's `cluster` extra installed") from error
        try:
            yield
        except (KafkaError, NoAnswerError) as error:
            if "AuthorizationFailed" in repr(error):  # the client wraps some in a plain error
                raise OutageError(
                    f"Kafka's ACLs do not let this account do that: {error}"
                ) from error
            # The client reports a wrong password as a time-out too.
            hint = "; check the credentials too" if self.security != "PLAINTEXT" else ""
            raise OutageError(f"cannot use Kafka at {self.servers}: {error}{hint}") from error
