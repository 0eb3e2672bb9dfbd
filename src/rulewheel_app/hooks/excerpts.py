"""Short, redacted pieces of what the agent ran and said."""

from rulewheel.limits import MAX_SNIPPET_CHARS

# Redaction sees this much more than is kept, so that the cut cannot halve a secret.
_MARGIN = 4000


def excerpt(text: str, length: int = MAX_SNIPPET_CHARS) -> str:
    text = text.strip()[: length + _MARGIN].replace("\0", "").encode(errors="replace").decode()
    return redacted(text)[:length]


def redacted(text: str) -> str:
    from rulewheel.text.redaction import redact

    return redact(text) if text else ""
