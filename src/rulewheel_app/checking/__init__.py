"""Checking files against the rules. `docs/checking.md` describes it."""
