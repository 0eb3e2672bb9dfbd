"""What an agent does: a shell command, matched and rewritten."""
