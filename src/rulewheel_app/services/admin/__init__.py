"""Setting up, trusting, repairing and forgetting."""
