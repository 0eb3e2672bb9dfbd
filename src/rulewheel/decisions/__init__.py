"""Pure functions from state and an event to decisions."""
