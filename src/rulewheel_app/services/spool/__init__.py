"""From what the hooks have spooled to events, and from the rules back to the hooks."""
