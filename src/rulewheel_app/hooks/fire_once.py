"""The hook may be installed several times: for the project, for the person, and by a plugin.

Which of those an agent really runs depends on what the person has trusted, so no file can tell.
Each names its own origin instead, and the first to bring a payload answers it.
"""

from rulewheel_app.hooks.conversation import Conversation
from rulewheel_app.local.private_files import checksum

_MOST_PAYLOADS = 32


def is_first(conversation: Conversation, received: bytes, origin: str) -> bool:
    """One origin may bring the same payload again, and that is a new event."""
    key = checksum(received.decode("latin-1"))
    counts = conversation.arrivals.pop(key, {})
    most = max(counts.values(), default=0)
    counts[origin] = counts.get(origin, 0) + 1
    conversation.arrivals = dict([*conversation.arrivals.items(), (key, counts)][-_MOST_PAYLOADS:])
    return counts[origin] > most
