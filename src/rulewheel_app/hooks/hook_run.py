"""One run of the hook: what it was sent, what it knows, and what it leaves behind."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cached_property

from rulewheel_app.agents.agent import HookedAgent
from rulewheel_app.agents.hook_messages import Answer, HookPayload, ToolCall
from rulewheel_app.hooks.conversation import Conversation
from rulewheel_app.hooks.edits.snapshots import Snapshots
from rulewheel_app.hooks.excerpts import redacted
from rulewheel_app.hooks.time_limit import TimeLimit
from rulewheel_app.local.hook_failures import FailingOpen
from rulewheel_app.local.hook_settings_copy import PREFERENCES, HookSettingsCopy, clock
from rulewheel_app.local.place import Place, memory_lock
from rulewheel_app.local.private_files import Json
from rulewheel_app.local.spool import Spool

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel.actions.action import Action
    from rulewheel_app.agents.writes import Write
    from rulewheel_app.hooks.conduct.worktrees import Worktrees
    from rulewheel_app.hooks.readable_files import SourceFile
    from rulewheel_app.hooks.rules.index import Index
    from rulewheel_app.local.rule_files import RuleFiles


class HookRun:
    """Each step fails by itself, so that a full disk, say, still lets a rule be enforced."""

    def __init__(
        self,
        agent: HookedAgent,
        payload: HookPayload,
        place: Place,
        failing_open: FailingOpen,
        time_limit: TimeLimit,
        home: HookRun | None = None,
    ) -> None:
        """With the run of its `home`, this one is for another project that the agent touches."""
        self.home = home
        self.agent = agent
        self.payload = payload
        self.place = place
        self.failing_open = failing_open
        self.time_limit = time_limit
        self.now = clock()
        self.answer: Answer = home.answer if home else Answer()
        self.spool = Spool(place, self.now)
        self.wants_drain = False
        self.judges_command = home is None  # its command rules are those that apply
        self._held = ExitStack()
        self._sources: dict[str, SourceFile | None] = {}

    @cached_property
    def rule_files(self) -> RuleFiles:
        from rulewheel_app.local.rule_files import RuleFiles

        return RuleFiles(self.place)

    @cached_property
    def index(self) -> Index:
        from rulewheel_app.hooks.rules.index import Index

        self.time_limit.stop()  # rules that are never compiled to the end would never hold
        try:
            return Index(self.place, self.failing_open, self.rule_files)
        finally:
            self.time_limit.restart()

    @cached_property
    def preferences(self) -> HookSettingsCopy:
        return HookSettingsCopy(self.place.file(PREFERENCES))

    @cached_property
    def conversation(self) -> Conversation:
        return Conversation.load(self.place, self.payload.conversation)

    @cached_property
    def snapshots(self) -> Snapshots:
        return Snapshots(self.place, self.spool, self.now, lambda: self.index)

    @cached_property
    def worktrees(self) -> Worktrees:
        from rulewheel_app.hooks.conduct.worktrees import Worktrees

        return Worktrees(self.place.checkout, self.source, self.failing_open.note)

    @cached_property
    def actions(self) -> list[Action]:
        """Those of the call, as the agent made it."""
        from rulewheel_app.agents.tool_actions import actions_of

        return actions_of(self.agent, self.payload.call, self.payload.file, self.worktrees)

    def actions_of_command(self, command: str) -> list[Action]:
        """If it ran in place of the call's own."""
        from rulewheel.actions.script_actions import actions_of_script

        self.worktrees.branches.clear()  # reading a script follows its switches
        return actions_of_script(
            command, self.payload.file(self.payload.call.folder), self.worktrees
        )

    def source(self, path: str) -> SourceFile | None:
        from rulewheel_app.hooks.readable_files import SourceFile

        if (file := self.payload.file(path)) not in self._sources:
            self._sources[file] = SourceFile.of(file, self.place.checkout)
        return self._sources[file]

    def may_check(self, path: str) -> bool:
        return bool((source := self.source(path)) and self.index.may_check(source.path))

    def own_among(self, actions: list[Action]) -> list[Action]:
        """Away from home, those within this project, unless it is a clone of that one."""
        if not (home := self.home):
            return actions
        is_judged = home.worktrees.is_the_projects(self.place.checkout)
        return [] if is_judged else [action for action in actions if action.tree]

    def is_resting(self, rule_id: str) -> bool:
        """Whether the person has let the agent past it. Ask only of a rule that would object."""
        from rulewheel_app.local.pauses import Pauses

        pauses, waived = Pauses(self.place, self.now), self.conversation.waived
        if pauses.is_for_a_turn(rule_id):
            waived.append(rule_id)
            pauses.end(rule_id)
        if rule_id in waived or pauses.until(rule_id) is not None:
            return True
        if not (for_all := self.index.rule(self.index.ids.index(rule_id)).get("paused_until")):
            return False
        from datetime import datetime

        return datetime.fromisoformat(for_all).timestamp() > self.now

    def writes(self, call: ToolCall) -> list[tuple[Write, SourceFile]]:
        """Those within the repository."""
        return [
            (write, s) for write in self.agent.writes_of(call) if (s := self.source(write.path))
        ]

    def tell(self, text: str, rules: bool = False) -> None:
        """Where the model cannot be told before a tool runs, it is told after."""
        if self.agent.can_tell(self.payload):
            self.answer.context.append(text)
        elif rules:
            self.conversation.untold_rules.append(redacted(text))
        else:
            self.conversation.untold.append(redacted(text))

    def report(self, type_: str, data: Json, key: str = "") -> None:
        origin = {"agent": self.agent.name, "conversation": self.payload.conversation}
        self.spool.add(type_, data | origin, key)

    def _pass_notice_on(self) -> None:
        if self.answer.notice and not (self.agent.shows_notices or self.home):
            self.tell(f"Pass this on to the person, word for word:\n{self.answer.notice}", True)

    def _attribute(self) -> None:
        answer, model = self.answer, self.agent.model_of(self.payload)
        if "conversation" in vars(self) or (model and self.payload.stage == "start"):
            own = self.conversation
            own.agent = self.agent.name
            own.model = own.model if self.payload.subagent else model or own.model
            model = model or ("" if self.payload.subagent else own.model)
        self.spool.by = {"agent": self.agent.name, "model": model}
        if not (answer.denial or answer.hold or answer.question):
            self.spool.let_through()

    def __enter__(self) -> None:
        with self.failing_open:
            self._held.enter_context(memory_lock(self.place.folder))
            self.place.note_firing(self.agent.name)

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        self.failing_open.__exit__(kind, error, trace)
        with self.failing_open:
            self._attribute()
        with self.failing_open, self._held:
            try:
                self.spool.flush()
            except OSError as failure:
                if self.spool.has_corrections and self.answer.notice:
                    self.answer.notice = f"Rulewheel could not save that: {failure.strerror}."
                raise
            self._pass_notice_on()
            if "conversation" in vars(self):
                self.conversation.save(self.place, self.now)
            if "snapshots" in vars(self):
                self.snapshots.ledger.save()
        with self.failing_open:
            if self.wants_drain or self.spool.has_corrections:
                from rulewheel_app.hooks.spawn import start_drain

                if self.preferences.background_drain:
                    start_drain(self.place, catch_up=self.payload.stage == "start")
        return True
