"""A git repository, and the files in it."""
