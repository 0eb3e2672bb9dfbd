"""Deciding proposals, and changing rules."""
