"""Past chats with Claude Code and Codex, and those that SpecStory saved."""
