"""Trying checks on what agents and people did before there was a rule."""
