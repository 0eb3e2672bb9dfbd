"""Parsing, for every language alike."""
