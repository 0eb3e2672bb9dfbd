"""The places where a mistake can be seen. Several sources may watch one."""

PROMPTS, EDITS, FILES = "prompts", "edits", "ingest"
# The hooks watch these whenever an agent works, whether or not they catch anything.
OF_THE_HOOKS = frozenset({PROMPTS, EDITS})
# What comes from here is no mistake, so nothing counts it as a correction.
INSTRUCTIONS_SOURCE = "rulewheel/instructions"

_OF_SOURCE = {
    "rulewheel/prompt": PROMPTS,
    "rulewheel/transcript": PROMPTS,
    "rulewheel/correct": PROMPTS,
    "rulewheel/mcp": PROMPTS,
    "rulewheel/edit": EDITS,
    "rulewheel/terraphim": FILES,
    "rulewheel/console": FILES,
}


def channel_of(source: str) -> str:
    return _OF_SOURCE.get(source) or source.removeprefix("rulewheel/")
