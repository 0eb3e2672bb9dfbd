"""Each server of the shared stack answers its real client. Nothing is started here."""

import json
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest

from tests.support.stack import variable

elasticsearch = pytest.importorskip("elasticsearch")
kafka = pytest.importorskip("kafka")
neo4j = pytest.importorskip("neo4j")
opensearchpy = pytest.importorskip("opensearchpy")


def plain() -> dict[str, str]:
    return {"bootstrap_servers": variable("KAFKA_SERVERS")}


def secure() -> dict[str, str]:
    return {
        "bootstrap_servers": variable("KAFKA_SECURE_SERVERS"),
        "security_protocol": "SASL_SSL",
        "ssl_cafile": variable("KAFKA_SECURE_CA"),
        "sasl_mechanism": "PLAIN",
        "sasl_plain_username": variable("KAFKA_SECURE_USER"),
        "sasl_plain_password": variable("KAFKA_SECURE_PASSWORD"),
    }


@pytest.fixture
def name() -> str:
    return f"scratch_{uuid.uuid4().hex}"


@pytest.fixture
def topic(name: str) -> Iterator[str]:
    with closing(kafka.KafkaAdminClient(**plain())) as admin:
        admin.create_topics({name: {"num_partitions": 1, "replication_factor": 1}})
        yield name
        admin.delete_topics([name])


@pytest.fixture(params=["elasticsearch", "opensearch"])
def search(request: pytest.FixtureRequest, name: str) -> Iterator[Any]:
    if request.param == "elasticsearch":
        client = elasticsearch.Elasticsearch(variable("SEARCH_URL"), request_timeout=60)
    else:
        client = opensearchpy.OpenSearch(variable("OPENSEARCH_URL"), timeout=60)
    with closing(client):
        client.indices.create(index=name, body={"settings": {"number_of_replicas": 0}})
        yield client
        client.indices.delete(index=name)


def test_a_record_sent_over_sasl_ssl_is_read_from_the_plain_listener(topic: str) -> None:
    with closing(kafka.KafkaProducer(**secure())) as producer:
        producer.send(topic, b"hello").get(timeout=60)
    reading = {"auto_offset_reset": "earliest", "consumer_timeout_ms": 60_000}
    with closing(kafka.KafkaConsumer(topic, **plain(), **reading)) as consumer:
        assert next(consumer).value == b"hello"


def test_asking_kafka_for_a_topic_does_not_create_it(name: str) -> None:
    asking = ["-L", "-b", variable("KAFKA_SERVERS"), "-t", name]
    listing = subprocess.check_output([variable("KCAT"), *asking], text=True)
    assert "Unknown topic" in listing
    with closing(kafka.KafkaAdminClient(**plain())) as admin:
        assert name not in admin.list_topics()


def test_neo4j_takes_a_write_with_its_password_and_refuses_another(name: str) -> None:
    url, user = variable("GRAPH_URL"), variable("GRAPH_USER")
    with neo4j.GraphDatabase.driver(url, auth=(user, variable("GRAPH_PASSWORD"))) as driver:
        driver.execute_query("CREATE (:Scratch {name: $name})", name=name)
        deletion = driver.execute_query("MATCH (n:Scratch {name: $name}) DELETE n", name=name)
    assert deletion.summary.counters.nodes_deleted == 1
    with (
        neo4j.GraphDatabase.driver(url, auth=(user, "wrong")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()


def test_a_search_server_finds_what_it_has_indexed(search: Any, name: str) -> None:
    search.index(index=name, id="1", body={"text": "Use uv, not pip"}, refresh=True)
    found = search.search(index=name, body={"query": {"match": {"text": "UV"}}})
    assert [hit["_id"] for hit in found["hits"]["hits"]] == ["1"]


def test_prometheus_is_set_to_scrape_the_api_and_the_worker() -> None:
    with closing(HTTPConnection(urlsplit(variable("PROMETHEUS_URL")).netloc)) as connection:
        connection.request("GET", "/api/v1/status/config")
        settings = json.load(connection.getresponse())["data"]["yaml"]
    assert "127.0.0.1:8377" in settings
    assert "127.0.0.1:8378" in settings


@pytest.mark.parametrize("program", ["prometheus", "promtool"])
def test_both_of_prometheus_programs_run(program: str) -> None:
    subprocess.run([Path(variable("PROMETHEUS_BIN")) / program, "--version"], check=True)


def test_docker_compose_reads_a_file_without_docker(tmp_path: Path) -> None:
    (tmp_path / "compose.yml").write_text("services: {db: {image: postgres}}")
    command = [variable("DOCKER_COMPOSE"), "config", "--services"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "db\n"
