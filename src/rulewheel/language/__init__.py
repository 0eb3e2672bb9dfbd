"""Reading people's words: whether a prompt corrects the agent, and what it asks for."""
