"""The hook's answer, in each agent's dialect. None of them ever grants a permission."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from rulewheel_app.hooks.payloads import HookPayload
    from rulewheel_app.local.private_files import Json

# Claude Code cuts the context off at 10,000.
_MOST_CHARS = 9800


class Answer:
    """`context` and `denial` are for the model; `notice` and `question` are for the person."""

    def __init__(self) -> None:
        self.context: list[str] = []
        self.denial = ""
        self.question = ""
        self.notice = ""
        self.command = ""


def can_ask(payload: HookPayload) -> bool:
    if payload.agent == "claude":
        return payload.permission_mode not in ("bypassPermissions", "dontAsk")
    return payload.event == "beforeShellExecution"


def can_rewrite(payload: HookPayload) -> bool:
    """Codex takes a new input only together with `allow`."""
    return payload.agent != "codex" and payload.event != "beforeShellExecution"


def can_tell(payload: HookPayload) -> bool:
    """Whether an answer to this event can carry context to the model."""
    if payload.agent == "cursor":
        return payload.event.lower() in ("sessionstart", "posttooluse")
    if payload.stage == "before":
        return payload.agent != "gemini"
    return payload.stage in ("start", "prompt", "after")


def worded(answer: Answer, payload: HookPayload) -> Json:
    """Empty when there is nothing to say."""
    context = "\n\n".join(answer.context)[:_MOST_CHARS]
    denial = answer.denial[:_MOST_CHARS]
    whole_input = answer.command and payload.call.input | {"command": answer.command}
    if payload.agent == "cursor":
        return _given(
            permission="deny" if denial else answer.question and "ask",
            agent_message=denial,
            user_message=denial or answer.question or answer.notice,
            updated_input=whole_input,
            additional_context=context,
            **{"continue": bool(answer.notice)},
        )
    if payload.agent == "gemini":
        general = _given(decision=denial and "deny", reason=denial)
        specific = _given(tool_input=whole_input)
    else:
        general = {}
        specific = _given(
            permissionDecision="deny" if denial else answer.question and "ask",
            permissionDecisionReason=denial or answer.question,
            updatedInput=whole_input,
        )
    specific |= _given(additionalContext=context)
    return general | _given(
        systemMessage=answer.notice,
        hookSpecificOutput=specific and {"hookEventName": payload.event} | specific,
    )


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
