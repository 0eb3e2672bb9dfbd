"""The source of truth, on SQLite or Postgres."""
