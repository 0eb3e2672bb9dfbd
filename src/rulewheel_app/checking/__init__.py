"""Checking files against the rules. `docs/reference/checking.md` describes it."""
