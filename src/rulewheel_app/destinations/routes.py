"""The rubric: where a rule is written, beside the bundle and the instruction block."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rulewheel.domain.rules import RuleContent
from rulewheel.text.redaction import redact
from rulewheel_app.agents import process_agent
from rulewheel_app.config.destination_settings import VARIABLE, CustomDestination
from rulewheel_app.destinations.bundle import BundledPrompt
from rulewheel_app.destinations.scanner_patterns import patterns_of

Kind = Literal["custom", "pattern_scanner", "process", "corrections"]
SCANNER_FOLDER = ".rulewheel/ast-grep/rules"
PROCESS_FILE = process_agent().instruction_file
CORRECTIONS_FILE = ".rulewheel/corrections.md"

# When, and in what order, work is done; not what the code looks like.
_PROCESS = re.compile(
    r"\b(before|after|first|until|whenever|(?:every|each) time|workflow|process|protocol|"
    r"commit(?:s|ting)?|push(?:ing)?|merg(?:e|ing)|rebas(?:e|ing)|deploy(?:ing)?|pull requests?|"
    r"PRs?|review|ask|confirm|verify|plan|run)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Route:
    kind: Kind
    path: str
    reason: str
    custom: CustomDestination | None = None


def route_of(
    rule: RuleContent, prompt: BundledPrompt | None, customs: Sequence[CustomDestination]
) -> Route:
    """The first that fits."""
    words = f"{rule.statement}\n{prompt.preview if prompt else ''}"
    for custom in customs:
        if keyword := next((k for k in custom.keywords if _mentions(words, k)), None):
            reason = f'it mentions "{keyword}", a keyword of {custom.name}'
            return Route("custom", custom.path, reason, custom)
    if patterns_of(rule):
        return Route("pattern_scanner", SCANNER_FOLDER, "ast-grep can search for the mistake")
    if rule.check.watches_conduct:
        return Route("process", PROCESS_FILE, "its check watches how an agent works")
    prose = re.sub(r"`[^`]*`", " ", rule.statement)
    if not rule.check.runs and (found := _PROCESS.search(prose)):
        return Route("process", PROCESS_FILE, f'"{found[0]}" shows that it is about how to work')
    reason = "it has no pattern for ast-grep, no process wording and no configured keyword"
    return Route("corrections", CORRECTIONS_FILE, reason)


def public_prompt(
    rule: RuleContent, prompt: BundledPrompt | None, customs: Sequence[CustomDestination]
) -> BundledPrompt | None:
    """A prompt is evidence. It is committed only as far as a destination asks for it."""
    custom = route_of(rule, prompt, customs).custom
    if prompt is None or custom is None:
        return None
    if "prompt_preview" in VARIABLE.findall(custom.template):
        return prompt.model_copy(update={"preview": redact(prompt.preview)})
    # The keyword is enough for a clone to send the rule to the same place.
    words = f"{rule.statement}\n{prompt.preview}"
    keyword = next(keyword for keyword in custom.keywords if _mentions(words, keyword))
    return prompt.model_copy(update={"preview": keyword})


def _mentions(text: str, keyword: str) -> bool:
    """At the start of a word, so `migration` finds `migrations`, and `log` no `catalog`."""
    start = r"(?<![a-z0-9])" if keyword[0].isascii() and keyword[0].isalnum() else ""
    return re.search(start + re.escape(keyword), text, re.IGNORECASE) is not None
