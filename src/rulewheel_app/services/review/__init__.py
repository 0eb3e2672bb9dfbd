"""Showing and deciding proposals."""
