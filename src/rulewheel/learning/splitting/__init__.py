"""Splitting a correction into independent edits."""
