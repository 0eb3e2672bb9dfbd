import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from rulewheel.errors import RulewheelError
from rulewheel_projections.sql.schema import REVISION, metadata
from tests.support.pipeline import Pipeline


def test_the_migrations_build_the_schema(pipeline: Pipeline) -> None:
    # The full-text index is SQLite's alone, so the schema does not declare it.
    options = {"include_name": lambda name, *_: not (name or "").startswith("documents_fts")}
    with pipeline.database.reading() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, metadata) == []
        assert context.get_current_revision() == REVISION


def test_a_newer_database_is_refused(pipeline: Pipeline) -> None:
    with pipeline.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(RulewheelError, match="newer Rulewheel"):
        Pipeline(pipeline.settings)
