"""From a detected prompt to the event that records it."""

from rulewheel.ids import content_id
from rulewheel.language.detector.score import Detection
from rulewheel.language.typed_text import typed_text
from rulewheel.text.redaction import redact

_LONGEST_CONTEXT = 2000
_LONGEST_NAME = 256
# Redaction sees this much more than is kept, so that the cut cannot halve a secret.
_MARGIN = 8000


def prompt_id(conversation: str, turn: str | None, text: str) -> str:
    """The same from a hook and from a transcript, whatever each wrapped around the words."""
    # A resumed conversation repeats its earlier turns under a new name.
    said = " ".join(redact(typed_text(text) or text[:_MARGIN]).split())
    return content_id("prompt", turn or conversation, said)


def correction_data(
    detection: Detection,
    *,
    reacted_to: str | None = None,
    last_command: str | None = None,
    conversation: str | None = None,
    repo: str | None = None,
    author: str | None = None,
) -> dict[str, object]:
    """The `data` of a `rulewheel.correction.captured` event, redacted and within its limits."""
    known = {
        "reacted_to": _text(reacted_to),
        "last_command": _text(last_command),
        "conversation": _name(conversation),
        "repo": _name(repo),
        "author": _name(author),
    }
    return {
        "content": {"form": "text", "text": _storable(redact(detection.text))},
        "score": detection.score,
        "signals": list(detection.signals),
        **({} if detection.correction else {"tentative": True}),
        **{field: value for field, value in known.items() if value},
    }


def _text(text: str | None) -> str:
    whole = (text or "").strip()[: _LONGEST_CONTEXT + _MARGIN]
    return _storable(redact(whole))[:_LONGEST_CONTEXT]


def _name(name: str | None) -> str:
    return "".join(filter(str.isprintable, _text(name)))[:_LONGEST_NAME].strip()


def _storable(text: str) -> str:
    """JSON can carry a NUL or half a surrogate pair. A database cannot."""
    return text.replace("\0", "").encode(errors="replace").decode()
