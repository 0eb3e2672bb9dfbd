"""Sources of corrections."""
