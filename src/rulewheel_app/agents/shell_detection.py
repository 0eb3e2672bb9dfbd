"""Whether this process was started from a coding agent's shell."""

import os

from rulewheel_app.agents import NAMES, hooked_agents
from rulewheel_app.repo.checkout import as_name

_LONGEST_ACTOR = 256


def agent_here() -> str | None:
    here = (a for a in hooked_agents() if any(map(os.environ.get, a.shell_variables)))
    return next((agent.name for agent in here), None)


def acting_for(person: str) -> str:
    """Who the record names. An agent's act is never put down to the person alone."""
    agent = agent_here()
    return f"{agent} for {person}"[:_LONGEST_ACTOR] if agent else person


def person_behind(actor: str) -> str:
    agent, _, person = actor.partition(" for ")
    return person if person and agent in NAMES else actor


def conversation_here() -> str | None:
    ids = (os.environ.get(agent.conversation_variable, "") for agent in hooked_agents())
    return next(filter(None, map(as_name, ids)), None)
