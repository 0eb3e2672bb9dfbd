"""One Kafka node in KRaft mode, with a plain listener and a SASL_SSL one."""

import os
import signal
import socket
import struct
from pathlib import Path

from local_stack import account, java, maven
from local_stack.account import Command
from local_stack.errors import StackError
from local_stack.server import Site

ARTIFACTS = (
    "org.apache.kafka:kafka_2.13:4.4.0",
    "org.slf4j:slf4j-api:2.0.20",
    "org.slf4j:slf4j-simple:2.0.20",
)
HEAP = "512m"
USER = "rulewheel"
KEYSTORE = "keystore.p12"
CERTIFICATE = "certificate.pem"
_LIMITED_USERS = "RULEWHEEL_STACK_KAFKA_USERS"
_AUTHORIZER = {
    "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
    "super.users": f"User:ANONYMOUS;User:{USER}",
}


class Kafka:
    name = "kafka"
    port_count = 3
    stop_signal = signal.SIGTERM

    def prepare(self, site: Site) -> Command:
        libraries = maven.libraries(*ARTIFACTS)
        settings = account.write(site.folder / "server.properties", _settings(site))
        if not (site.folder / CERTIFICATE).exists():
            _certify(site)
        if not (site.folder / "data" / "meta.properties").exists():
            _format(site, libraries, settings)
        timestamps = "-Dorg.slf4j.simpleLogger.showDateTime=true"
        return java.command(libraries, HEAP, timestamps, "kafka.Kafka", settings)

    def probe(self, site: Site) -> None:
        try:
            brokers = _count_brokers(site.ports[0])
        except (OSError, struct.error) as error:
            raise StackError(f"Kafka does not answer: {error}") from error
        if not brokers:
            raise StackError("Kafka lists no broker")

    def variables(self, site: Site) -> dict[str, str]:
        plain, secure, _ = _addresses(site)
        return {
            "RULEWHEEL_KAFKA_SERVERS": plain,
            "RULEWHEEL_TEST_KAFKA_SECURE_SERVERS": secure,
            "RULEWHEEL_TEST_KAFKA_SECURE_CA": str(site.folder / CERTIFICATE),
            "RULEWHEEL_TEST_KAFKA_SECURE_USER": USER,
            "RULEWHEEL_TEST_KAFKA_SECURE_PASSWORD": site.password,
        }


def _addresses(site: Site) -> list[str]:
    return [f"127.0.0.1:{port}" for port in site.ports]


def _settings(site: Site) -> str:
    plain, secure, controller = _addresses(site)
    for_clients = f"PLAINTEXT://{plain},SASL_SSL://{secure}"
    login = "org.apache.kafka.common.security.plain.PlainLoginModule"
    limited = [name for name in os.environ.get(_LIMITED_USERS, "").split(",") if name]
    logins = " ".join(f'user_{name}="{site.password}"' for name in (USER, *limited))
    return java.properties(
        {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"{for_clients},CONTROLLER://{controller}",
            "advertised.listeners": for_clients,
            "listener.security.protocol.map": (
                "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT"
            ),
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": f"{login} required {logins};",
            "ssl.keystore.type": "PKCS12",
            "ssl.keystore.location": KEYSTORE,
            "ssl.keystore.password": site.password,
            "log.dirs": "data",
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            # The default takes a quarter of the heap.
            "log.cleaner.dedupe.buffer.size": 8 * 2**20,
            "log.cleaner.backoff.ms": 1000,
        }
        | (_AUTHORIZER if limited else {})
    )


def _certify(site: Site) -> None:
    (site.folder / KEYSTORE).unlink(missing_ok=True)
    keytool: Command = [
        java.program("keytool"),
        *("-keystore", KEYSTORE, "-storepass:env", "PASSWORD", "-alias", "kafka"),
    ]
    subject = ("-dname", "CN=127.0.0.1", "-ext", "SAN=ip:127.0.0.1")
    for step in (
        ("-genkeypair", "-keyalg", "EC", "-validity", "3650", *subject),
        ("-exportcert", "-rfc", "-file", CERTIFICATE),
    ):
        account.run([*keytool, *step], site.folder, variables={"PASSWORD": site.password})


def _format(site: Site, libraries: Path, settings: Path) -> None:
    tool = ("kafka.tools.StorageTool", "format", "--cluster-id=rulewheel-local-stackA")
    account.run(java.command(libraries, HEAP, *tool, "--config", settings), site.folder)


def _count_brokers(port: int) -> int:
    """Asks for metadata, since the port opens before the broker can serve."""
    metadata, version, correlation, no_client_id, no_topics = 3, 4, 0, -1, 0
    request = struct.pack(">hhihi?", metadata, version, correlation, no_client_id, no_topics, False)
    with socket.create_connection(("127.0.0.1", port), timeout=5) as connection:
        connection.sendall(struct.pack(">i", len(request)) + request)
        with connection.makefile("rb") as answer:
            _size, _correlation, _throttle, brokers = struct.unpack(">iiii", answer.read(16))
    return int(brokers)
