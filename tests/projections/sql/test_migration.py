"""A database of the first release, with other producers' events in it, on both engines."""

import gzip
import hashlib
import json
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command, config

from rulewheel.events.dead_letter import dead_letter
from rulewheel.events.wire import decode
from rulewheel_app.config.settings import Settings
from rulewheel_app.deployment.deployment import DATABASE_FILE
from tests.app.http.api import in_thread
from tests.releases.record import FOLDER
from tests.support.cli import Cli
from tests.support.pipeline import Pipeline
from tests.support.postgres import scratch_database

RELEASE = FOLDER / "0.1.0"
# What 0.1.0 printed for this database.
DIGEST = "eeac64b340e051c091ca6b44d7ad1c9f1fca2ac1368e02c580760c9e0f711c0b"


def first_release(home: Path) -> tuple[Path, list[str]]:
    """Its file, and the events in it that another service is made to have sent."""
    home.mkdir()
    file = home / DATABASE_FILE
    file.write_bytes(gzip.decompress((RELEASE / f"{DATABASE_FILE}.gz").read_bytes()))
    with closing(sqlite3.connect(file)) as database, database:
        for source in ("rulewheel", "rulewheel/ingest", "rulewheel/record"):
            database.execute(
                "UPDATE journal SET body = replace(body, ?, ?) WHERE sequence IS NULL",
                (f'"source":"{source}"', '"source":"review-bot"'),
            )
        database.execute("UPDATE corrections SET source = 'review-bot'")
        letter = dead_letter(
            None, "rulewheel.corrections[0]@7", "bad", '{"project":"shop","da', datetime.now(UTC)
        )
        row = letter.id, "2026-03-01 00:00:00.000000", letter.model_dump_json()
        database.execute("INSERT INTO dead_letters VALUES (?, ?, NULL, ?)", row)
        bodies = [body for (body,) in database.execute("SELECT body FROM journal")]
    return file, [body for body in bodies if json.loads(body)["source"] == "review-bot"]


def copy_to_postgres(file: Path, url: str) -> None:
    settings, tables = config.Config(), sa.MetaData()
    settings.set_main_option("script_location", "rulewheel_projections.sql:migrations")
    engines = [
        sa.create_engine(address, poolclass=sa.NullPool)
        for address in (f"sqlite:///{file}", sa.make_url(url).set(drivername="postgresql+psycopg"))
    ]
    with engines[0].connect() as source, engines[1].begin() as target:
        settings.attributes["connection"] = target
        command.upgrade(settings, "0001")
        target.exec_driver_sql("SET TIME ZONE 'UTC'")
        tables.reflect(target, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            if rows := source.execute(sa.select(table)).mappings().all():
                target.execute(table.insert(), list(map(dict, rows)))
        for counter in ("journal_position_seq", "documents_number_seq"):
            target.exec_driver_sql(f"SELECT setval('{counter}', 10000)")


@pytest.mark.parametrize("engine", ["sqlite", "postgres"])
def test_it_opens_with_the_same_digest_and_its_events_are_not_taken_again(
    engine: str, tmp_path: Path
) -> None:
    file, sent = first_release(tmp_path / "home")
    cli, url = Cli(file.parent, tmp_path / "work").using(project="shop"), None
    with ExitStack() as stack:
        if engine == "postgres":
            copy_to_postgres(file, url := stack.enter_context(scratch_database()))
            cli = cli.using(database_url=url)
        settings = Settings(home=file.parent, database_url=url, embedder="none")
        pipeline = stack.enter_context(closing(Pipeline(settings)))
        assert pipeline.digest() == DIGEST
        assert cli.run("reconcile", "--check", "--json").json["items"] == []

        pipeline.send(*map(decode, sent))
        cli.ok("rebuild")

        assert len(sent) > 20
        assert pipeline.digest() == DIGEST
        assert [letter.reason for letter in pipeline.dead_letters.of("shop")] == ["bad"]


def test_a_token_of_the_first_release_never_expires(tmp_path: Path) -> None:
    file, _ = first_release(tmp_path / "home")
    row = "ci", hashlib.sha256(b"rwt_old").hexdigest(), "2025-01-01 00:00:00.000000"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("""INSERT INTO tokens VALUES (?, ?, 'reader', '["*"]', ?, NULL)""", row)
    with in_thread(file.parent) as api:
        assert api.get("rules", headers={"Authorization": "Bearer rwt_old"}).status_code == 200
