"""Telling which edits teach the same lesson."""
