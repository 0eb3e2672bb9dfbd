"""What a person typed, apart from what a program added and what was pasted."""

import re

from rulewheel.language.pasted_text import without_pasted

# How the reason for a hold starts, which some agents send back as a prompt.
HELD = "Rulewheel held the end of this turn."
# How agents begin the messages that they send in the user's name.
_MACHINE_OPENINGS = (
    HELD,
    "# AGENTS.md instructions",
    "[Request interrupted by user",
    "API Error:",
    "Base directory for this skill:",
    "Caveat: The messages below",
    "Continue from where you left off.",
    "Implement the following plan:",
    "Operation stopped by hook:",
    "Stop hook feedback:",
    "The user wants to clarify these questions.",
    "The user doesn't want to ",
    "This session is being continued from",
    "Tool loaded.",
    "Your task is to create a detailed summary",
    "Another language model started to solve this problem",
    "# Context from my IDE setup",
    "# Files mentioned by the user",
    "I ran the following shell command:",
)
_REJECTIONS = ("The user doesn't want to ", "Permission for this tool use was denied")
_FEEDBACK_MARKS = ("the user said:", "reason for the rejection:")
_FEEDBACK_END = "\n\nNote: The user's next message"
_REQUEST_MARKS = ("## My request for Codex:", "## My request:")
# All that follows one of these is a file that the prompt referred to, whatever that file says.
_FILE_MARKS = (
    "--- Content from referenced files ---",
    "\nContent from @",
    "Called the Read tool with the following input",
    "Result of calling the Read tool",
)
# A file within one of these may hold the closing tag itself.
_FILE_TAGS = frozenset(
    """
    additional_data attached_files attachment attachments code_selection document documents
    file file_content file_contents files folder_content ide_opened_file ide_selection selection
    """.split()
)
_TYPED_TAGS = ("user_query", "user_message")
_COMMAND_TAGS = ("<command-name>", "<command-message>", "<bash-input>")
_ONE_WORD_TAGS = frozenset(
    "attachments content context instructions skill system timestamp".split()
)
_INLINE_TAGS = ("system-reminder", "pasted_content", "ide_selection", "ide_opened_file")
_COLOUR_CODE = r"\x1b\[[0-9;]*[A-Za-z]"
_MOST_BLOCKS = 200


def typed_text(prompt: str) -> str | None:
    """None for machine text and for slash commands."""
    text = prompt.replace("\r\n", "\n").replace("\0", "").lstrip("\ufeff").strip()
    if "\x1b" in text:
        text = re.sub(_COLOUR_CODE, "", text)
    for mark in _FILE_MARKS:
        text = text.partition(mark)[0]
    if text.startswith(_COMMAND_TAGS):
        return None
    text = _without_blocks(rejection_feedback(text) or _request(text)).strip()
    if text.startswith("[Request interrupted by user"):
        text = text.partition("]")[2].strip()
    if text.startswith(_MACHINE_OPENINGS) or _is_command(text):
        return None
    return without_pasted(text) or None


def rejection_feedback(prompt: str) -> str | None:
    """What the person typed while rejecting a tool call, if this is the notice of that."""
    if prompt.startswith(_REJECTIONS):
        for mark in _FEEDBACK_MARKS:
            if feedback := prompt.partition(mark)[2].partition(_FEEDBACK_END)[0].strip():
                return feedback
    return None


def _request(text: str) -> str:
    """Some editors wrap the request in a description of what is open."""
    for tag in _TYPED_TAGS:
        if text.startswith("<") and f"<{tag}>" in text:
            # The files come first for some, and last for others, and may hold the tag too.
            pieces = text.split(f"<{tag}>")
            return pieces[-1 if pieces[0] else 1].partition(f"</{tag}>")[0]
    for mark in _REQUEST_MARKS:
        text = text.rpartition(mark)[2]
    return text


def _without_blocks(text: str) -> str:
    """Drop the tagged blocks that programs add. A tag within a sentence is the person's."""
    kept, position = [], 0
    for _ in range(_MOST_BLOCKS):
        if (start := text.find("<", position)) < 0:
            break
        name = (text[start + 1 : start + 60].partition(">")[0].split() or [""])[0]
        before = text[position:start]
        holds_a_file = name in _FILE_TAGS and text.find(f"</{name}>", start) >= 0
        starts_a_line = not before.rpartition("\n")[2].strip()
        if holds_a_file or (_is_machine_tag(name) and (name in _INLINE_TAGS or starts_a_line)):
            kept.append(before)
            position = _end_of_block(text, start, name)
        else:
            kept.append(text[position : start + 1])
            position = start + 1
    rest = text[position:]  # past the limit, it may hold more blocks
    return "".join(kept) + (rest.partition("<")[0] if "</" in rest else rest)


def _end_of_block(text: str, start: int, name: str) -> int:
    find = text.rfind if name in _FILE_TAGS else text.find
    if (closing := find(f"</{name}", start)) >= 0:
        return text.find(">", closing) + 1 or len(text)
    opened = text.find(">", start) + 1
    return opened if text[:opened].endswith("/>") else len(text)


def _is_machine_tag(name: str) -> bool:
    letters = name.replace("-", "").replace("_", "")
    return letters.isalpha() and (letters != name or name.lower() in _ONE_WORD_TAGS)


def _is_command(text: str) -> bool:
    """`/review now` is one. `/usr/bin/env is wrong` is not."""
    first = text[:200].split(maxsplit=1)[0] if text else ""
    return first[:1] == "/" and first[1:2].isalpha() and "/" not in first[1:] and "." not in first
