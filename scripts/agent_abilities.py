"""What each agent's hook can do, found by asking the agent's module about its own events."""

from collections.abc import Callable, Iterator

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import HookPayload


def _events(agent: HookedAgent, stage: str) -> list[HookPayload]:
    payloads = (agent.payload_in({"hook_event_name": event}) for event, _ in agent.events)
    return [payload for payload in payloads if payload.stage == stage]


def _tells_at(stage: str) -> Callable[[HookedAgent], bool]:
    return lambda agent: any(map(agent.can_tell, _events(agent, stage)))


def _hears(stage: str) -> Callable[[HookedAgent], bool]:
    return lambda agent: bool(_events(agent, stage))


# Each with its test, and what stands in for it.
_ABILITIES: dict[str, tuple[Callable[[HookedAgent], bool | str], str]] = {
    "Is told the rules at the start": (_tells_at("start"), "Its instruction files have them"),
    "A subagent is told the general rules": (
        _tells_at("subagent"),
        "It has only the instruction files that the agent gives it",
    ),
    "A command or an edit is denied": (_hears("before"), "`rulewheel check` finds it later"),
    "A command is rewritten": (
        lambda agent: any(map(agent.can_rewrite, _events(agent, "before"))),
        "It is advised, or denied if the rule blocks",
    ),
    "Advice comes with the call": (_tells_at("before"), "It comes with the call's result"),
    "Asks you before a call": (
        lambda agent: agent.asks_only or any(map(agent.can_ask, _events(agent, "before"))),
        "The call is denied, and the agent is told to ask you",
    ),
    "The end of a turn is held": (_hears("stop"), "`rulewheel check` finds it later"),
    "Shows you Rulewheel's notices": (
        lambda agent: agent.shows_notices,
        "The model is asked to pass them on",
    ),
    "A typed correction is captured": (_hears("prompt"), "Use `rulewheel correct`"),
    "Feedback on a rejected call is captured": (
        lambda agent: bool(agent.rejections),
        "Say it in a prompt",
    ),
    "Its past chats are imported": (
        lambda agent: agent.chat_rows() is not None,
        "Chats that SpecStory saved are",
    ),
    "Reads for `rulewheel learn --with`": (
        lambda agent: agent.runs_headless,
        "Ask for `/rulewheel learn` in a conversation",
    ),
}


_WORDS: dict[bool | str, str] = {True: "Yes", False: "No"}


def ability_rows(agents: list[HookedAgent]) -> Iterator[list[str]]:
    for ability, (has, stand_in) in _ABILITIES.items():
        cells = [_WORDS.get(it, str(it)) for it in map(has, agents)]
        yield [ability, *cells, stand_in * ("No" in cells)]
