"""The demo, and its sample corrections."""
