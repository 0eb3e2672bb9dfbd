"""Corrections from pull requests."""
