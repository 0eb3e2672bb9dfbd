"""Imported once by the process that forks are made from, so that no fork repeats this work."""

import gc
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.cli import Cli
from tests.support.samples import remark, utcnows

gc.set_threshold(50_000)  # as the command does
for name in (
    "rulewheel_app.services.admin.run_worker",
    "rulewheel_app.deployment.kafka_log",
    "rulewheel_streams.runners.worker",
    "rulewheel_app.server.run",
    "rulewheel_app.mcp.http",
    "rulewheel_app.mcp.stdio",
    "sqlalchemy.dialects.postgresql",
    "kafka",
    "psycopg",
):
    import_module(name)

# Schemas, patterns and the commands themselves are built when they are first used.
with TemporaryDirectory() as folder:
    cli = Cli(Path(folder, "home"), Path(folder, "work"))
    cli.ok("--help")
    cli.learn(utcnows())
    cli.ingest([remark(0, "Use pnpm instead of npm.")])
gc.freeze()
