"""What waits for a reader, and taking its answers."""
