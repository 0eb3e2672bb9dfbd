"""Versioned events in a CloudEvents envelope."""
