from pathlib import Path

from tests.support.cli import Cli
from tests.support.model_server import ModelServer
from tests.support.samples import change


def test_a_hosted_embedder_gets_no_string_of_the_code(tmp_path: Path, server: ModelServer) -> None:
    cli = Cli(tmp_path / "home", tmp_path / "work")
    row = change("greet", 0, 'NOUN.greet("Zanzibar Holdings")', "NOUN.greet(customer.name)")

    cli.using(embedder="openai:scripted", embedder_url=server.url()).ingest([row])

    sent = str([request.body for request in server.requests])
    assert ("customer" in sent, "Zanzibar" in sent) == (True, False)
