"""One file to a revision of the schema."""
