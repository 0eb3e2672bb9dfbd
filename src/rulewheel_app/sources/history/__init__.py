"""Corrections mined from a git repository. `docs/reference/importers.md` describes them."""
