"""Fixing flagged code, where that is safe."""
