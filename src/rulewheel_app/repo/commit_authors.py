"""Who wrote a commit: a person, an agent, or a bot that is neither."""

import re
from collections.abc import Sequence
from enum import Enum, auto


class AuthorKind(Enum):
    PERSON = auto()
    AGENT = auto()
    BOT = auto()


# People have these names too, so one alone proves nothing.
_SHARED = "claude|devin|jules|gemini|amp|cursor|cline|kiro|junie|qwen|goose|droid|roo|warp|crush"
_DISTINCT = "copilot|codex|chatgpt|aider|openhands|opencode|windsurf|codeium|coderabbit(?:ai)?"
_MAKER = r"(?:(?:github|openai|google|anthropic|factory|sourcegraph)[ -])?"
_PRODUCT = r"[ -](?:code|coder|cli|ai|agent|assistant|opus|sonnet|haiku|pro|flash|v?\d[\d.]*)\b"
_TOOL = (
    rf"{_MAKER}(?:(?:{_DISTINCT})\b|(?:{_SHARED}){_PRODUCT}|cursoragent\b|gpt-?\d"
    r"|amazon q\b|replit agent\b)"
)
_AGENT_NAME = re.compile(rf"{_TOOL}|.*\(aider\)$", re.I)
# With no address beside it, a shared name is the tool's unless a surname follows.
_TOOL_ALONE = re.compile(rf"\[?(?:{_TOOL}|{_MAKER}(?:{_SHARED})\s*(?:$|[^\w\s-]))", re.I)
_AGENT_ADDRESS = re.compile(
    rf"(?:no-?reply|agent|bot|cursoragent|{_SHARED}|{_DISTINCT})@(?:anthropic\.com|openai\.com"
    r"|cursor\.(?:com|sh)|aider\.chat|all-hands\.dev|ampcode\.com|opencode\.ai|devin\.ai)"
    r"|(?:\d+\+)?(?:copilot|claude|codex|cursoragent|gemini-cli)@(?:users\.noreply\.)?github\.com",
    re.I,
)
_AGENT_APP = re.compile(rf"\b(?:{_SHARED}|{_DISTINCT}|amazon-q)\b[\w-]*\[bot\]", re.I)
_BOT = re.compile(
    r"\[bot\]|[-_ ](?:bot|robot)(?:@| <)|<(?:bot|actions?)@"
    r"|^(?:dependabot|renovate|greenkeeper|github[ -]actions?|weblate|transifex|mergify)\b",
    re.I,
)

_TRAILER = re.compile(r"\s*([A-Za-z][\w-]*): +(\S.*)")
_CREDIT = re.compile(
    r"(?:co-?)?(?:ai-)?(?:authored|developed|assisted|generated|written|made)-(?:by|with)"
    r"|ai-(?:agent|assistant|tool|model)",
    re.I,
)
_SESSION_TRAILERS = frozenset({"amp-thread-id", "claude-session", "replit-commit-session-id"})
# The whole line, so that a sentence about generated code does not count.
_SIGNATURE = re.compile(
    r"\W*Generated (?:with|by|using|via) (\[[^\]]+\]|[\w.-]+(?: [A-Z\d][\w.-]*){0,3})"
    r"(?: ?\(.*\)| via .*)?\.?\s*"
)
_NAMED_AGENT = re.compile(rf"\b({_DISTINCT}|{_SHARED}|replit)(?:agent)?\b")
_MODEL = re.compile(
    r"\b(?:claude(?:[ -](?:opus|sonnet|haiku|\d+(?:\.\d+)?)\b)+"
    r"|(?:gpt-?|gemini[ -])\d(?:[\w.-]*\w)?)"
)
_IDENTITY = re.compile(r"([^<]*)<([^>]*)>")


def credit_of(author: str, committer: str, message: str) -> tuple[str | None, str | None]:
    """The agent and the model that a commit names, in lower case, as far as it names them."""
    trailers, signatures = _marks_in(message)
    credited = [value for key, value in trailers if _CREDIT.fullmatch(key)]
    names = [
        one.partition("<")[0]
        for one in filter(_is_agent, [*credited, *signatures, author, committer])
    ]
    names += [key for key, _ in trailers if key.lower() in _SESSION_TRAILERS]
    names += [value for key, value in trailers if key.lower() == "ai-model"]
    text = "\n".join(names).lower()
    # A model's name stands for its maker's agent only where no other agent is named.
    agent = _NAMED_AGENT.search(_MODEL.sub("", text)) or _NAMED_AGENT.search(text)
    found = _MODEL.search(text)
    model = found[0].replace(" ", "-") if found else None
    if model and model.startswith("claude"):
        model = model.replace(".", "-")  # as its transcripts spell it
    return agent[1] if agent else None, model


def _marks_in(message: str) -> tuple[list[tuple[str, str]], list[str]]:
    """Its trailers, and the tools that signed it."""
    body = message.strip().partition("\n")[2]
    signed = (_SIGNATURE.fullmatch(line) for line in body.split("\n"))
    return _trailers(body), [found[1] for found in signed if found]


def writer_of(author: str, committer: str, message: str, marks: Sequence[str]) -> AuthorKind:
    """Identities read `Name <address>`. `marks` are further texts that betray an agent."""
    trailers, signatures = _marks_in(message)
    credited = [value for key, value in trailers if _CREDIT.fullmatch(key)]
    searched = "\n".join([author, committer, *signatures, *map(": ".join, trailers)]).casefold()
    if (
        any(map(_is_agent, [author, committer, *credited, *signatures]))
        or any(key.lower() in _SESSION_TRAILERS for key, _ in trailers)
        or any(mark.strip() and mark.casefold() in searched for mark in marks)
    ):
        return AuthorKind.AGENT
    return AuthorKind.BOT if _BOT.search(author) else AuthorKind.PERSON


def _trailers(body: str) -> list[tuple[str, str]]:
    """Those of the last paragraph, and the hyphenated ones that a squash leaves further up."""
    last = set(body.rpartition("\n\n")[2].split("\n"))
    return [
        (found[1], found[2].strip())
        for line in body.split("\n")
        if (found := _TRAILER.fullmatch(line)) and ("-" in found[1] or line in last)
    ]


def _is_agent(identity: str) -> bool:
    found = _IDENTITY.match(identity)
    if found is None:
        return bool(_TOOL_ALONE.match(identity))
    name, address = found[1].strip(), found[2].strip()
    return bool(
        _AGENT_NAME.match(name)
        or _AGENT_ADDRESS.fullmatch(address)
        or _AGENT_APP.search(identity)
        or (re.match(r"no-?reply@", address) and _TOOL_ALONE.match(name))
    )
