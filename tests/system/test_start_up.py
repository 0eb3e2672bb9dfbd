"""What a command loads. Each runs as a process of its own, since imports last."""

import subprocess

import pytest

from tests.support import samples
from tests.support.cli import Cli, finished

MODELS = {"onnxruntime", "tokenizers", "huggingface_hub", "pydantic_ai", "numpy"}
CLIENTS = {"faust", "kafka", "aiokafka", "psycopg", "elasticsearch", "opensearchpy", "neo4j"}
SERVERS = {"fastapi", "uvicorn", "mcp", "alembic"}


def loaded_by(cli, *arguments):
    timed = Cli(cli.home, cli.folder, cli.variables | {"PYTHONPROFILEIMPORTTIME": "1"})
    result = finished(timed.start(*arguments, stdin=subprocess.DEVNULL))
    assert result.code == 0, result.stderr
    lines = (line for line in result.stderr.splitlines() if line.startswith("import time:"))
    return {line.rpartition("|")[2].strip() for line in lines}


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    """It has a rule, and asks for a local model and a hosted one."""
    folder = tmp_path_factory.mktemp("start-up")
    cli = Cli(folder / "home", folder / "work")
    cli.learn(samples.utcnows())
    return cli.using(embedder="minilm", model="openai:any", model_url="http://127.0.0.1:9/v1")


def test_help_loads_no_model_no_client_and_no_store(cli):
    loaded = loaded_by(cli, "--help")
    assert "typer" in loaded
    assert not loaded & {*MODELS, *CLIENTS, *SERVERS, "sqlalchemy", "pydantic", "ast_grep_py"}


def test_listing_rules_loads_no_model_no_client_and_no_processor(cli):
    loaded = loaded_by(cli, "rules", "list")
    assert "sqlalchemy" in loaded
    assert not loaded & {*MODELS, *CLIENTS, *SERVERS, "rulewheel_streams.runners.intake"}


def test_rule_files_that_were_taken_in_are_not_parsed_again(tmp_path):
    cli = Cli(tmp_path / "home", tmp_path / "work")
    subprocess.run(["git", "init", "--quiet"], cwd=cli.folder, check=True)
    cli.learn(samples.utcnows())
    cli.ok("sync")
    cli.ok("rules", "list")
    assert "yaml" not in loaded_by(cli, "rules", "list")

    (file,) = cli.folder.glob(".rulewheel/rules/*")
    file.with_stem("by-hand").write_text("statement: Keep functions short.\n")
    assert "Keep functions short." in cli.ok("rules", "list").stdout
