"""Take secrets out of text, and leave the code around them as it was.

A hook imports this, so it needs only the standard library. Every pattern is bounded or consumes
what it scans, which keeps the time linear. `docs/concepts/secrets.md` lists what is caught.
"""

import re
from collections.abc import Iterator

from rulewheel.text.redaction.positions import credentials, in_secret_file, written_to_secret_files
from rulewheel.text.redaction.provider_tokens import provider_tokens, random_words
from rulewheel.text.redaction.values import REDACTED as REDACTED
from rulewheel.text.redaction.values import Span

_NAMES = ("pass", "pw", "secret", "token", "key", "auth", "credential")


def redact(text: str, language: str | None = None) -> str:
    """Replace each secret by the bare word REDACTED. Idempotent, and no line is added or lost.

    The `language` of the text tells a program's `password = hashed` from a setting.
    """
    while True:
        before = text
        if "\x1b" in text or "\0" in text:  # colour codes and NULs are dropped further on
            plain = re.sub(r"\x1b\[[\d;]*+[mK]|\x00", "", text)
            text = text if (safe := _once(plain, language)) == plain else safe
        text = _once(text, language)
        # A replacement changes what its neighbours look like, so go on until nothing does.
        if text == before:
            return text


def without_values(path: str, text: str) -> str:
    """In a file such as `.env`, every value is a secret. Any other file stays as it is."""
    return _replace(text, in_secret_file(path, text))


def redact_record(text: str) -> str:
    """For raw JSON or CSV, which may be damaged. If its escapes hid a secret, they are undone."""
    text = redact(text)
    for escape in (r'\\u[0-9a-fA-F]{4}|\\.|"', r'""|"'):
        plain = re.sub(escape, _unescaped, text)
        text = text if (safe := redact(plain)) == plain else safe
    return text


def _unescaped(escape: re.Match[str]) -> str:
    """A bare quote becomes a line end, so that each string or cell starts a line."""
    if len(escape[0]) == len("\\u0000"):
        return chr(int(escape[0][2:], 16))
    return {'"': "\n", "\\n": "\n", "\\r": "\r", "\\t": "\t"}.get(escape[0], escape[0][-1])


def _once(text: str, language: str | None) -> str:
    """Compiling a pattern takes longer than a hook's search, so most wait until they can match."""
    if "PRIVATE KEY" in text:
        from rulewheel.text.redaction.private_keys import ends_of_keys, private_keys

        text = _replace(text, private_keys(text))
        text = _replace(text, ends_of_keys(text))
    for find in (provider_tokens, written_to_secret_files, credentials):
        text = _replace(text, find(text))
    if any(map(text.lower().__contains__, _NAMES)):
        from rulewheel.text.redaction.named_values import named_values

        text = _replace(text, named_values(text, is_code=language not in (None, "bash", "css")))
    return _replace(text, random_words(text))


def _replace(text: str, spans: Iterator[Span]) -> str:
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    return REDACTED.join([*kept, text[position:]])
