"""One project's state, a concept to a file. Only the fold writes to it."""
