"""What the hook remembers of a conversation. All of its text is redacted."""

from __future__ import annotations

import time

from rulewheel.record import Record
from rulewheel_app.local.place import Place
from rulewheel_app.local.private_files import Json, checksum, read_json, write_json
from rulewheel_app.local.spool import Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Literal


HISTORIES = "histories"
_MOST_FLAGGED = 50
_MOST_UNTOLD = 5
_MOST_ENDED = 20
_MOST_PATHS = 50


class FlaggedCommand(Record):
    """A command rule's finding that a person may yet judge.

    `old` and `new` are the rule's sides. `wanted` is the whole command as the rule would have it.
    Once it has run as asked, `top` and `mark` say where the worktree's HEAD was. It is `heard`
    when the person has answered that without an objection.
    """

    id: str
    rule_id: str
    old: str
    new: str
    wanted: str
    turn: int
    state: Literal["advised", "rewritten", "ran", "heard", "kept"]
    top: str = ""
    mark: str = ""


class Objection(Record):
    """A rule's finding that the agent was told of, and that the person may override.

    `about` is the action and `needs` what it waited for, in words. One on conduct is also judged
    here: it is `obeyed` once the agent has done as told, and `heard` once the person has spoken.
    """

    id: str
    rule_id: str
    turn: int
    about: str
    state: Literal["advised", "asked", "stopped", "obeyed", "heard"]
    needs: str = ""
    tree: str = ""
    asks: bool = False
    on_conduct: bool = False

    @property
    def consent(self) -> str:
        """What a person's yes waives: this action, and not the whole rule."""
        return f"{self.rule_id} {checksum(self.about)}"


class Conversation:
    def __init__(self, id_: str) -> None:
        self.id = id_
        self.began = time.time()
        self.seen_at = 0.0
        self.agent = self.model = ""
        self.turn = 0
        self.turn_is_open = False
        self.last_prompt = ""  # a checksum, to know a second delivery of it
        self.last_words = ""  # a checksum too, to know them when they are sent again
        self.timed_prompts: list[str] = []  # checksums of those that a timer will send
        self.arrivals: dict[str, dict[str, int]] = {}  # by payload, how often each origin sent it
        self.ended_in_error = False
        self.last_call_failed = False
        self.ended_calls: list[str] = []
        self.wrote = False
        self.paths: list[str] = []  # the last files that it wrote
        self.other_projects: list[str] = []  # the tops of those that it has worked in
        self.streak = 0
        self.nudged = False
        self.last_command = ""
        self.last_action = ""
        self.last_reply = ""
        self.asked = False  # in a reply that came before the end of its turn
        # What waits for an event whose answer reaches the model. Advice lapses with its turn.
        self.untold: list[str] = []
        self.untold_rules: list[str] = []
        # By subagent, as each has a context of its own.
        self.delivered: dict[str, list[str]] = {}
        self.spent: dict[str, int] = {}
        # The version of the rules that it last heard of, and the ids of their general ones.
        self.rules_version = ""
        self.general = ""
        self.lacks_general = False  # it lost them when it could not be told again
        self.waived: list[str] = []
        self.flagged: list[FlaggedCommand] = []
        self.objections: list[Objection] = []
        self.holds = 0  # of this turn's end
        # By call, the actions that have not ended. Those that have are in the history's own file.
        self.under_way: dict[str, list[Json]] = {}

    @classmethod
    def load(cls, place: Place, id_: str) -> Conversation:
        return cls.read(conversation_file(place, id_), id_)

    @classmethod
    def read(cls, file: str, id_: str = "") -> Conversation:
        conversation = cls(id_)
        own = vars(conversation)
        # What is damaged, or of another version, starts afresh.
        own |= {k: v for k, v in read_json(file).items() if type(v) is type(own.get(k))}
        try:
            conversation.flagged = [FlaggedCommand(**each) for each in own["flagged"]]
            conversation.objections = [Objection(**each) for each in own["objections"]]
        except TypeError:
            conversation.flagged, conversation.objections = [], []
        return conversation

    def save(self, place: Place, now: float) -> None:
        self.seen_at = now
        self.untold = self.untold[-_MOST_UNTOLD:]
        self.ended_calls = self.ended_calls[-_MOST_ENDED:]
        self.paths = list(dict.fromkeys(self.paths))[-_MOST_PATHS:]
        self.under_way = dict(list(self.under_way.items())[-_MOST_ENDED:])
        lists: dict[str, Sequence[Record]] = {
            "flagged": self.flagged,
            "objections": self.objections,
        }
        kept = {name: list(map(vars, own[-_MOST_FLAGGED:])) for name, own in lists.items()}
        write_json(conversation_file(place, self.id), vars(self) | kept)

    def object_to(self, objection: Objection) -> None:
        self.objections = [
            *(each for each in self.objections if each.id != objection.id),
            objection,
        ]

    def settle(self, spool: Spool, before_turn: int | None = None) -> None:
        """A rewrite that the person let pass was right. By default, close all that can be."""
        due = [each for each in self.flagged if before_turn is None or each.turn < before_turn]
        for each in due:
            if each.state == "heard":
                self.keep(each, spool)
            elif each.state in ("advised", "rewritten"):
                self.flagged.remove(each)

    def keep(self, flagged: FlaggedCommand, spool: Spool) -> None:
        """It stays on the list, since the person may still ask for the original back."""
        flagged.state = "kept"
        spool.observed(flagged.rule_id, flagged.id, "kept")


def conversation_file(place: Place, id_: str) -> str:
    return place.file("conversations", f"{checksum(id_)}.json")


def way_past(rule_id: str) -> str:
    """For the end of a refusal."""
    return (
        "Do not work around it. If the rule is wrong here, tell the person: only they can lift it, "
        f'by saying "do it anyway" or "pause rule {rule_id[:8]}".'
    )
