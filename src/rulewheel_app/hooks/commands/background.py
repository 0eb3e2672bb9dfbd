"""Whether a command goes on after the agent has its answer, and may change source files then."""

import re

from rulewheel_app.agents.hook_messages import ToolCall

_REWRITES = r"(?i)format|fmt|fix|--write|prettier|black|isort|\bgen|codegen|sed -i|perl -\w*i"
# These run for hours, and would hide every correction that the person makes meanwhile.
_LEAVES_SOURCES = (
    r"\b(?:dev|serve|start|preview|(?:run|http\.)?server|tests?|pytest|jest|vitest|build|tsc|vite"
    r"|uvicorn|gunicorn|flask|nodemon|storybook|docker|tail|logs)\b"
)


def is_in_background(call: ToolCall) -> bool:
    if call.sent_to_background:
        return True
    if "&" not in call.command.replace("&&", "").replace(">&", ""):
        return False
    from rulewheel.syntax.shell import parse_script

    return parse_script(call.command).detaches


def may_change_sources(command: str) -> bool:
    return rewrites_sources(command) or not re.search(_LEAVES_SOURCES, command)


def rewrites_sources(command: str) -> bool:
    return re.search(_REWRITES, command) is not None
