"""Bringing corrections in."""
