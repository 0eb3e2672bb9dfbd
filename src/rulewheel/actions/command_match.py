"""Whether a command starts with the words of a pair. Rewriting and checking both ask here."""

from collections.abc import Sequence
from functools import lru_cache

from rulewheel.actions.command_equivalence import Swap, swap_for
from rulewheel.actions.wrappers import Head, heads_of, is_assignment
from rulewheel.syntax.shell import Word, parse_script

Words = tuple[str, ...]


@lru_cache(maxsize=4096)
def words_of(command: str) -> Words:
    """Empty unless it is one simple command: no pipeline, list, redirection or comment."""
    text = command.strip()
    script = parse_script(text)
    words = script.commands[0] if script.sound and script.commands else []
    whole = words and (words[0].start, words[-1].end) == (0, len(text))
    # A last backslash would escape whatever follows the replacement.
    if not whole or text.endswith("\\") or not all(word.adjacent for word in words):
        return ()
    return tuple(word.text for word in words)


def matches(command: Sequence[Word], head: Head, old: Words, new: Words) -> bool:
    """Whether the command has `old` there, and is not already what `new` would make of it."""
    found = command[head.place : head.place + len(old)]
    if not old or tuple(word.text for word in found) != old:
        return False
    if not all(word.adjacent for word in found[1:]):
        return False
    return old == new or not _is_corrected([word.text for word in command], head.place, old, new)


def places_of(command: Sequence[Word], old: Words, new: Words | None = None) -> list[int]:
    """Where the command runs these words."""
    heads = heads_of([word.text for word in command])
    return [head.place for head in heads if matches(command, head, old, new or old)]


def swap_at(command: Sequence[Word], head: Head, old: Words, new: Words) -> Swap:
    """For a command that `matches` there."""
    texts = [word.text for word in command]
    arguments = tuple(texts[head.place + len(old) :])
    if any(text.rpartition("/")[2] == "xargs" for text in texts[: head.place]):
        arguments += ("$@",)  # it adds some that cannot be seen
    swap = swap_for(old, new, arguments)
    # A suggestion replaces the arguments too, so no redirection may stand among them.
    return swap if all(word.adjacent for word in command[head.place + 1 :]) else Swap(swap.head)


def fitted(new: Words, head: Head) -> Words:
    """`timeout 5 CI=1 npm` would look for a program named `CI=1`."""
    return ("env", *new) if is_assignment(new[0]) and not head.assigns else new


def _is_corrected(words: list[str], place: int, old: Words, new: Words) -> bool:
    """The new words may hold the old: `npm ci --quiet` holds `npm ci`, and `sudo apt` `apt`."""
    heads = [head.place for head in heads_of(new)]
    for inner in heads:
        if new[inner : inner + len(old)] == old:
            before = {new[outer] for outer in heads if outer < inner}
            rest = new[inner:]
            if before <= set(words[:place]) and tuple(words[place : place + len(rest)]) == rest:
                return True
    return False
