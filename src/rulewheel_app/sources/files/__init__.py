"""Corrections from JSON Lines, JSON and CSV files. `reader.read_rows` is the way in."""
