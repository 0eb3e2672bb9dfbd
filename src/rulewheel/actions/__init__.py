"""What an agent does, in no agent's dialect, and how a shell command is read and rewritten."""
