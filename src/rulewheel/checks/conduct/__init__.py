"""Checks on what an agent does: action patterns, and what they say of an action and its history.

The hook loads `match`, `history` and `breach`, so those work on plain data and import little.
"""
