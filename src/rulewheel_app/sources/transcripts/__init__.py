"""Past chats with the coding agents, and those that SpecStory saved."""
