"""Deciding proposals, and reading and changing rules."""
