"""Scoring whether a prompt is a correction."""
