"""Secrets that a correction gives away: the person took them out of the code."""

import re
from collections.abc import Collection

from rulewheel.text.redaction.values import REDACTED, is_generated, is_hash, is_reference

_VALUE = re.compile(
    r"""(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\\\n]|\\.|(?!)){3,512}+)(?P=quote)
    | (["'`])[^"'`\n]{0,2}\3
    | (?:(?<=[:=][ ])|(?<==))(?P<bare>[^\s"'`()\[\],;]{4,512}+)(?=[ \t]*+(?:[\r\n#]|\Z))""",
    re.VERBOSE,
)
_ENVIRONMENT = r"(?i:getenv|environ\b|\benv\b|LookupEnv|GetEnvironmentVariable)"
_SECRET_NAME = (
    r"(?i:(?<![a-z])(?:pass(?:word|wd|phrase)?|pwd|secret|token|credential|api_?key)s?\b)"
)
_LOOKUP = re.compile(
    rf"""(?<![\w.${{])(?:\$?\{{\{{?[ ]?|\$)?(?:\w|\.|::|->){{0,80}}?(?:[\[(]["']\w{{0,80}}?)?
    (?:{_ENVIRONMENT}|{_SECRET_NAME}|(?<=[a-z])(?:Password|Secret|Token|ApiKey)\b|_KEY\b)""",
    re.VERBOSE,
)
# `cfg["name"]` that became `cfg[NAME_KEY]` hides nothing: the name spells the value.
_CONSTANT = r"""(?<![\w"'${])(?<!env\.)[A-Z_][A-Z0-9_]*+\b"""
_CONTEXT = 10


def secrets_moved_out(before: str, after: str) -> set[str]:
    """Values that are gone, if the environment or a secret's name took their place.

    One that looks random is a secret whatever took its place.
    """
    old, new = before.split("\n"), after.split("\n")
    removed, added = set(old).difference(new), set(new).difference(old)
    gone = [
        (value, _context(line, found.start()), found["quoted"] is not None)
        for line in removed
        for found in _VALUE.finditer(line)
        if (value := found["quoted"] or found["bare"]) and not is_reference(value)
    ]
    if not gone:
        return set()
    staying = {found["quoted"] or found["bare"] for found in _VALUE.finditer(after)}
    places = {
        context
        for line in added
        for found in _LOOKUP.finditer(line)
        for context in _contexts(line, found.start())
    }
    names = {name.lower() for line in added for name in re.findall(_CONSTANT, line)}
    return {
        value
        for value, context, is_quoted in gone
        if value not in staying and REDACTED not in value
        if names.isdisjoint(re.sub(r"\W", "_", value.lower()) + end for end in ("", "_key"))
        if (context in places and (is_quoted or not re.fullmatch(r"[a-z_.]+", value)))
        or (re.fullmatch(r"\S{10,}", value) and is_generated(value) and not is_hash(value))
    }


def without(secrets: Collection[str], text: str) -> str:
    def hidden(found: re.Match[str]) -> str:
        if (found["quoted"] or found["bare"]) not in secrets:
            return found[0]
        return f"{found['quote'] or ''}{REDACTED}{found['quote'] or ''}"

    return _VALUE.sub(hidden, text) if secrets else text


def _context(line: str, at: int) -> str:
    return re.sub(r"[\s'\"]", "", line[max(0, at - 4 * _CONTEXT) : at])[-_CONTEXT:]


def _contexts(line: str, at: int) -> tuple[str, str]:
    """The person may also have named the argument."""
    lead = re.sub(r"(?<=[(, ])\w+=$", "", line[max(0, at - 8 * _CONTEXT) : at])
    return _context(line, at), _context(lead, len(lead))
