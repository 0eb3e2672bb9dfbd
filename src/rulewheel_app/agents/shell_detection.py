"""Whether this process was started from a coding agent's shell."""

import os

from rulewheel_app.repo.checkout import as_name

# Each agent sets one of these in the shells that it runs.
_AGENTS = {
    "CLAUDECODE": "claude",
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CURSOR_AGENT": "cursor",
    "GEMINI_CLI": "gemini",
}
_LONGEST_ACTOR = 256
_CONVERSATIONS = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


def agent_here() -> str | None:
    return next((agent for name, agent in _AGENTS.items() if os.environ.get(name)), None)


def acting_for(person: str) -> str:
    """Who the record names. An agent's act is never put down to the person alone."""
    agent = agent_here()
    return f"{agent} for {person}"[:_LONGEST_ACTOR] if agent else person


def person_behind(actor: str) -> str:
    agent, _, person = actor.partition(" for ")
    return person if person and agent in _AGENTS.values() else actor


def conversation_here() -> str | None:
    return next(filter(None, (as_name(os.environ.get(name, "")) for name in _CONVERSATIONS)), None)
