"""The table of coding agents. Each name is a module here, whose `AGENT` is an `Agent`."""

from rulewheel_app.agents.agent import Agent, HookedAgent

NAMES = (
    "claude",
    "codex",
    "cursor",
    "gemini",
    "copilot",
)


def _load(name: str) -> Agent:
    """On demand, and without importlib, since the hook pays for every import."""
    agent: Agent = __import__(f"{__name__}.{name}", fromlist=["AGENT"]).AGENT
    return agent


def all_agents() -> list[Agent]:
    return list(map(_load, NAMES))


def hooked_agent(name: str) -> HookedAgent | None:
    agent = _load(name) if name in NAMES else None
    return agent if isinstance(agent, HookedAgent) else None


def hooked_agents(named_in: str | None = None) -> list[HookedAgent]:
    """With a text, only those whose name occurs in it are loaded."""
    names = (name for name in NAMES if named_in is None or name in named_in.lower())
    return list(filter(None, map(hooked_agent, names)))


def process_agent() -> Agent:
    return next(agent for agent in all_agents() if agent.takes_process_rules)


def agent_called(client: str) -> str:
    """`claude` for `claude-code`, so that an agent has one name whichever way its events come."""
    return next((name for name in NAMES if client.lower().startswith(name)), client)
