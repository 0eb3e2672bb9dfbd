"""The coding agents."""
