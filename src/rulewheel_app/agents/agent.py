"""What an agent's module can say. The defaults are the hook protocol that most agents share.

The hook loads that module for every tool call, so it imports what is slow only where it is used.
"""

from __future__ import annotations

import os

from rulewheel_app.agents.hook_messages import HookPayload, ToolCall, without_empty
from rulewheel_app.local.private_files import Json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from pathlib import Path

    from rulewheel_app.agents.chat_messages import ChatRows
    from rulewheel_app.agents.headless import Launch, Reply, Scratch
    from rulewheel_app.agents.hook_messages import Answer, Stage
    from rulewheel_app.agents.permissions import Restriction
    from rulewheel_app.agents.writes import Write

AGENTS_FILE = "AGENTS.md"


class Agent:
    """One that reads instruction files. It may have nothing else."""

    name: str
    title: str
    signs: Sequence[str] = ()  # paths which show that a repository wants its instruction files
    instruction_file = ""  # none if it reads AGENTS.md
    scoped_file = ""  # a file that it loads for certain paths, with {} for the name
    scope_field = ""  # in that file's front matter, the one that lists the paths
    unscoped_field = ""  # the one that, if true, has the file loaded for every path
    follows_imports = False  # it also loads each `@path` in its instruction file
    other_files: Sequence[str] = ()  # further instruction files, which a sync never writes
    # True of one agent, whose file hides every AGENTS.md that it does not import with `@`.
    takes_process_rules = False

    def scope_header(self, path: str, globs: list[str]) -> str:
        """The front matter of the scoped file at `path`."""
        raise NotImplementedError

    def unread_rules(self, top: Path, through_rules: str) -> tuple[str, str] | None:
        """Why it misses the rules in AGENTS.md, and the cure. The text runs as far as they do."""
        return None

    def crowded_out(self, top: Path, nested: Sequence[str], added: int) -> tuple[str, str] | None:
        """The same, for a `nested` AGENTS.md that it read before the rules `added` their bytes."""
        return None

    def chat_files(self, roots: Sequence[Path]) -> Iterable[Path]:
        """Those on this machine that may have begun under one of the roots."""
        return ()

    def chat_rows(self) -> ChatRows | None:
        return None


class HookedAgent(Agent):
    """Its settings are in a folder `.NAME`. Its variables have its name in theirs."""

    programs: Sequence[str]
    shell_variables: Sequence[str] = ()  # it sets one in each shell that it runs
    conversation_variable = ""
    start_variable = ""  # tells a hook the folder that the agent was started in
    home_variable = ""  # moves ~/.NAME
    protected_files: Sequence[str]  # those in .NAME that can turn its hooks off
    protected_paths: Sequence[str] = ()  # how the paths of any others end
    runs_headless = False  # it has `headless` and `reply_in`, so it can be a reader

    # What `init` writes.
    events: Sequence[tuple[str, str | None]]  # each with its matcher
    hooks_file: str
    hook_fields: Mapping[str, object] = {"timeout": 10}
    flat_hooks = False  # listed one by one, and not in groups by matcher
    plain_json_in = ""  # the one encoding of the hooks' file that it reads, if it takes no comments
    mcp_file: str
    mcp_arguments: Sequence[str] = ("mcp",)
    mcp_hides_secrets = False  # a server gets only those that its entry names
    command_file: str
    command_name = "/rulewheel"
    consent: str  # what a person must do before the hooks run

    # What the hook is sent.
    stages: Mapping[str, Stage] = {
        "sessionstart": "start",
        "subagentstart": "subagent",
        "precompact": "compact",
        "userpromptsubmit": "prompt",
        "pretooluse": "before",
        "posttooluse": "after",
        "posttoolusefailure": "after",
        "posttoolbatch": "batch",
        "stop": "stop",
        "stopfailure": "stop",
        "sessionend": "end",
    }
    shells: Sequence[str] = ("Bash", "PowerShell")
    editors: Sequence[str] = ("Write", "Edit", "MultiEdit", "NotebookEdit")
    readers: Sequence[str] = ("Read",)
    waiters: Sequence[str] = ()  # tools whose output may tell of `ended_work`
    asks_only = ""  # where it can ask, if that depends on how it was started
    shows_notices = True  # to the person
    reports_interruptions = False
    # How these start: a prompt that reports on background work, and the response to a call that
    # the person rejected, or that their settings or a hook refused.
    task_notices: tuple[str, ...] = ()
    rejections: tuple[str, ...] = ()
    refusals: tuple[str, ...] = ()
    silence = ""  # the answer when there is nothing to say

    @property
    def home(self) -> str:
        return os.environ.get(self.home_variable) or os.path.expanduser(f"~/.{self.name}")

    @property
    def user_hooks_file(self) -> str:
        """Within `home`. Its hooks run in every repository."""
        return self.hooks_file.partition("/")[2]

    def is_scripted(self) -> bool:
        """Whether a script started the conversation that this hook runs in."""
        return False

    def command_text(self, marker: str, description: str, steps: str) -> str:
        """The slash command's file. `marker` must be a comment on a line of its own."""
        request = "The request is what the user wrote after this command's name."
        return f"{request}\n\n{steps}\n<!-- {marker} -->\n"

    def headless(self, scratch: Scratch, instructions: str) -> Launch:
        """How to ask it one question, with no tools, no hooks and no MCP servers."""
        raise NotImplementedError

    def reply_in(self, output: str) -> Reply | None:
        """From all that such a run printed."""
        raise NotImplementedError

    def hooks_turned_off(self, top: Path) -> str | None:
        """The setting that does it, as a clause."""
        return None

    def plugin_record(self) -> str | None:
        """The file that shows Rulewheel's plugin to be installed for the person, if it is."""
        return None

    def sender(self, fields: Json) -> str:
        """Another agent's name, if that one is running this one's hooks."""
        return self.name

    def payload_in(self, fields: Json) -> HookPayload:
        return HookPayload(fields, self.stages, self.call_in)

    def model_of(self, payload: HookPayload) -> str:
        """Empty where this event does not tell. The last that was told then stands."""
        return payload.model

    def reply_of(self, payload: HookPayload) -> str:
        """What it last said to the person, at the end of a turn."""
        return payload.reply

    def call_in(self, fields: Json) -> ToolCall:
        return ToolCall(fields, self.shells, self.editors, self.readers)

    def writes_of(self, call: ToolCall) -> list[Write]:
        if call.patch:
            from rulewheel_app.agents.patches import writes_in

            return writes_in(call.patch, call.folder)
        from rulewheel_app.agents.writes import editors_writes

        return editors_writes(call)

    def has_failed(self, payload: HookPayload) -> bool | None:
        """Of a call that has ended. None where the agent does not say."""
        return payload.failed or payload.call.reports_failure

    def ended_work(self, notice: str) -> Iterable[tuple[str, bool]]:
        """From one of its `task_notices`: the calls that have ended, and whether each failed."""
        return ()

    def restrictions(self, folders: list[str], mode: str) -> Iterable[Restriction]:
        """What the person's settings say of commands. `mode` is the payload's permission mode."""
        return ()

    def can_ask(self, payload: HookPayload) -> bool:
        return False

    def can_rewrite(self, payload: HookPayload) -> bool:
        return True

    def can_tell(self, payload: HookPayload) -> bool:
        """Whether an answer to this event can carry context to the model."""
        return payload.stage in ("start", "subagent", "prompt", "before", "after")

    def worded(self, answer: Answer, payload: HookPayload) -> Json:
        """Empty when there is nothing to say. It never grants a permission."""
        if answer.hold:
            return without_empty(
                decision="block", reason=answer.reason, systemMessage=answer.notice
            )
        specific = self.decision(answer, payload) | without_empty(additionalContext=answer.told)
        return without_empty(
            systemMessage=answer.notice,
            hookSpecificOutput=specific and {"hookEventName": payload.event} | specific,
        )

    def decision(self, answer: Answer, payload: HookPayload) -> Json:
        return without_empty(
            permissionDecision=answer.permission,
            permissionDecisionReason=answer.reason or answer.question,
            updatedInput=answer.input_for(payload.call),
        )


def skill_text(marker: str, description: str, steps: str) -> str:
    """The slash command, for an agent that takes none from a repository."""
    return (
        f"---\n# {marker}\nname: rulewheel\n"
        f"description: {description}. Use it only when asked to.\n---\n"
        f"The request is what the user wrote after this command's name.\n\n{steps}"
    )
