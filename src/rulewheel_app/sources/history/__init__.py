"""Corrections mined from a git repository. `docs/git-history.md` describes them."""
