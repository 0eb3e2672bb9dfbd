"""Bringing a database to the current schema."""

from contextlib import suppress

from alembic import command, config, migration, script
from sqlalchemy import Connection

from rulewheel.errors import RulewheelError
from rulewheel_projections.sql.journal import projects_in
from rulewheel_projections.sql.refold import refold
from rulewheel_projections.sql.state.project import Project


def upgrade(connection: Connection) -> None:
    """A migration that sets `REFOLD` leaves its tables to be filled from the journal."""
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", "rulewheel_projections.sql:migrations")
    found = migration.MigrationContext.configure(connection).get_current_revision()
    due = list(script.ScriptDirectory.from_config(settings).iterate_revisions("head", found))
    command.upgrade(settings, "head")
    if any(getattr(one.module, "REFOLD", False) for one in due):
        for name in projects_in(connection):
            # A damaged journal must still open, for `reconcile` to name the damage.
            with suppress(RulewheelError), connection.begin_nested():
                refold(Project(connection, name))
