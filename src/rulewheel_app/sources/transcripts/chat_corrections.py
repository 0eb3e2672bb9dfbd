"""A transcript's prompts that are worth reading, each with what it reacted to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from rulewheel.language.detector.score import Detection, detect
from rulewheel_app.agents.chat_messages import Called, ChatPrompt, Message, Said


@dataclass(frozen=True)
class Detected:
    prompt: ChatPrompt
    detection: Detection
    reacted_to: str
    last_command: str


@dataclass
class Detector:
    """`prompts` counts those that a person typed, corrections or not."""

    weights: Mapping[str, float]
    prompts: int = field(default=0, init=False)

    def corrections(self, messages: Iterable[Message]) -> Iterator[Detected]:
        action = reply = last_command = unanswered = ""
        after_edit, streak = False, 0
        for message in messages:
            if not isinstance(message, ChatPrompt):
                unanswered = ""
            match message:
                case Said(text) if text.strip():
                    reply = text
                case Called(by_subagent=True):
                    pass
                case Called(call=call) if call.command:
                    action, reply, last_command = f"Ran: {call.command}", "", call.command
                case Called(call=call) if call.changed_paths and not call.changes_any_file:
                    path = call.changed_paths[-1] or "a file"
                    action, reply, after_edit = f"Edited {path}", "", True
                case ChatPrompt(text=text):
                    found = detect(
                        text,
                        after_edit=after_edit,
                        streak=streak,
                        weights=self.weights,
                        last_command=last_command or None,
                    )
                    # No person typed it, or it was sent again after an error: the turn goes on.
                    if found.text in ("", unanswered):
                        continue
                    unanswered = found.text
                    self.prompts += 1
                    if found.worth_reading:
                        yield Detected(message, found, f"{action}\n{reply}", last_command)
                    after_edit, streak = False, streak + 1 if found.correction else 0
