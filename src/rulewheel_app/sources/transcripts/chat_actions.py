"""A past chat as the actions that the hook would have seen, and what the person made of them."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from rulewheel.actions.action import Action
from rulewheel.actions.surroundings import Surroundings
from rulewheel.language.detector.score import detect
from rulewheel.language.typed_text import rejection_feedback
from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.chat_messages import Called, ChatPrompt, Message, Outcome, Said
from rulewheel_app.agents.tool_actions import actions_of
from rulewheel_app.hooks.conduct.hold_turn import stops_to_ask
from rulewheel_app.sources.transcripts.chat_surroundings import ChatPlace, Repository
from rulewheel_app.sources.transcripts.reader import Transcript

_INTERRUPTED = "[Request interrupted by user"
_NEVER = datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True)
class PastCall:
    """A tool call, or the end of a turn. `id` stays the same where a fork repeats it."""

    id: str
    actions: Sequence[Action]
    outcome: Outcome
    time: datetime | None
    command: str = ""
    shows_pass: bool = False


@dataclass
class PastTurn:
    """`correction` is what the person said next, if that was one. It may follow a rejection."""

    calls: list[PastCall] = field(default_factory=list)
    correction: str = ""
    goes_on: bool = False  # the words came with a rejection, and began no new turn


@dataclass(frozen=True)
class PastChat:
    path: Path
    conversation: str
    surroundings: Surroundings
    turns: Sequence[PastTurn]


def read_chat(
    path: Path, repository: Repository, has_time: Callable[[], bool] = lambda: True
) -> PastChat:
    """With its subagents' calls, and as far as there is time. Raises OSError."""

    def messages(file: Path) -> Iterator[Message]:
        return takewhile(lambda _: has_time(), Transcript(file).messages())

    # Each call's outcome is known only once all has been read.
    helpers = sorted(path.with_suffix("").glob("subagents/*.jsonl"))
    others = [each for file in helpers for each in messages(file) if isinstance(each, Called)]
    whole = list(_merged(list(messages(path)), others))
    place = ChatPlace([each for each in whole if isinstance(each, Called)], repository)
    turns = list(_turns(whole, place))
    place.mark_ignored([a for turn in turns for call in turn.calls for a in call.actions])
    named = next((each.conversation for each in whole if isinstance(each, ChatPrompt)), path.stem)
    return PastChat(path, named, place.surroundings, turns)


def _merged(own: Iterable[Message], others: list[Called]) -> Iterator[Message]:
    others.sort(key=lambda each: each.time or _NEVER, reverse=True)
    for message in own:
        time = None if isinstance(message, Said) else message.time
        while others and time and (others[-1].time or _NEVER) < time:
            yield others.pop()
        yield message
    yield from reversed(others)


def _turns(messages: Iterable[Message], place: ChatPlace) -> Iterator[PastTurn]:
    turn, reply, seen = PastTurn(), "", set[object]()
    for message in messages:
        match message:
            case Said(text):
                reply = text.strip() or reply
            case Called() if (key := message.id or message) not in seen:
                seen.add(key)
                reply = reply if message.by_subagent else ""
                if _reaches_hook(message.agent, message.call.tool):
                    turn.calls += _past_call(message, place)
            case ChatPrompt(text=text) if text.startswith(_INTERRUPTED):
                reply = ""
            case ChatPrompt(text=text):
                verbs = {action.verb for call in turn.calls for action in call.actions}
                command = next((c.command for c in reversed(turn.calls) if c.command), None)
                found = detect(text, after_edit="write" in verbs, last_command=command)
                if found.text:  # else a program wrote it, and the person's turn goes on
                    turn.correction = found.text if found.correction else ""
                    turn.goes_on = rejection_feedback(text) is not None
                    yield _finished(turn, reply)
                    turn, reply = PastTurn(), ""
    yield _finished(turn, reply)


def _finished(turn: PastTurn, reply: str) -> PastTurn:
    """The hook holds no turn that was cut short, or that ends on a question."""
    if turn.calls and reply and not (turn.goes_on or stops_to_ask(reply)):
        last = turn.calls[-1]
        id_ = last.id and f"{last.id} finish"
        turn.calls.append(PastCall(id_, [Action("finish")], "passed", last.time))
    return turn


def _past_call(called: Called, place: ChatPlace) -> list[PastCall]:
    call, file_of = called.call, partial(_absolute, place.folder_of(called))
    actions = actions_of(called.agent, call, file_of, place.around(called, file_of(call.path)))
    past = PastCall(
        called.id, actions, called.outcome, called.time, call.command, called.shows_pass
    )
    return [past] if actions else []


def _absolute(folder: str, path: str) -> str:
    return os.path.normpath(Path(folder, path))


@cache
def _reaches_hook(agent: HookedAgent, tool: str) -> bool:
    before = (match for event, match in agent.events if agent.stages[event.lower()] == "before")
    return any(re.fullmatch(match or ".*", tool) for match in before)
