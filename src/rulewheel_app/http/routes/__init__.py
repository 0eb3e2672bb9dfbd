"""The routes under /api/v1, one subject to a file."""
