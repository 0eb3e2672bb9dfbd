"""Telling a person's sentences from the logs, code and quotations pasted among them."""

from collections import Counter

# Nobody types more than this. A longer prompt is a paste, with a few words before or after.
_LONGEST_TYPED = 3000
_LONGEST_LINE = 1200
_MOST_TYPED_LINES = 30
_MOST_LINES_BESIDE_A_PASTE = 3

_OUTPUT_OPENINGS = (
    *("> ", "$ ", "❯ ", "➜ ", "+++ ", "--- ", "@@ ", "diff --git", "E   ", 'File "', "npm ERR!"),
    *("npm WARN", "npm warn ", "npm error ", "Traceback (", "Caused by:", "Uncaught ", "panic:"),
    *("error:", "error[", "fatal:", "warning:", "hint:", "Warning:", "{", "}", "|"),
    *("[Pasted text", "[Image: "),
    *("//", "/*", "+ ", "+\t", "+/", "+#", "-  ", "-\t", "-/", "-#", "- //"),
    *"│┃┌└├╭╰─━⎿⏺●✓✗✖×⚠",
)
_LEVELS = frozenset("TRACE DEBUG INFO WARN WARNING ERROR FATAL CRITICAL FAIL FAILED PASS".split())
_DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)
_NO_DIGITS = str.maketrans("", "", "0123456789")
_STAMPS = ("00:00:00", "0000-00-00T", "0000-00-00 00", "0000/00/00 00")
_PASTE_MARKS = (*_STAMPS, *_LEVELS, "{", ". ", ": ", "。")
_PLACES = (":0:0", ":00:0", ":000:0", ":0000:0")
_CODE_SIGNS = "{}[]()<>=;|\\_/"


def without_pasted(text: str) -> str:
    if len(text) <= _LONGEST_TYPED and text.count("\n") < _MOST_TYPED_LINES:
        return "\n".join(line for line in _own_lines(text) if line is not None).strip()
    opening = _beside_a_paste(_own_lines(text[:_LONGEST_TYPED]))
    if opening or text[:-_LONGEST_TYPED].count("```") % 2:
        return "\n".join(opening) or _after_the_fence(text)
    ending = text[-_LONGEST_TYPED:].rpartition("\n\n")[2]
    lines = _own_lines(ending)
    typed = len(ending) < _LONGEST_LINE and len(lines) <= _MOST_LINES_BESIDE_A_PASTE
    return ending.strip() if typed and None not in lines else ""


def _after_the_fence(text: str) -> str:
    ending = text.rpartition("```")[2]
    return without_pasted(ending.strip()) if len(ending) < _LONGEST_LINE else ""


def _beside_a_paste(lines: list[str | None]) -> list[str]:
    """The first paragraph. If it runs on into the paste, only its first line."""
    opening: list[str] = []
    for line in lines:
        if line is None:
            break
        if not line.strip():
            return opening
        if len(opening) == _MOST_LINES_BESIDE_A_PASTE:
            break
        opening.append(line)
    return [_before(_STAMPS, line) or line for line in opening[:1]]


def _own_lines(text: str) -> list[str | None]:
    """With None for each line that was pasted."""
    lines = text.split("\n")
    shapes = Counter(line.translate(_NO_DIGITS).strip() for line in lines)
    own: list[str | None] = []
    fenced = False
    for line in lines:
        if fenced or line.count("```") % 2:
            own.append(None if fenced else line.partition("```")[0].rstrip() or None)
            fenced ^= line.count("```") % 2 == 1
        elif not line.strip():
            own.append("")
        elif shapes[line.translate(_NO_DIGITS).strip()] > 2:
            own.append(None)
        else:
            within_a_paste = bool(own) and own[-1] is None and line[0] in " \t"
            own.append(None if within_a_paste else _own_part(line))
    return own


def _own_part(line: str) -> str | None:
    if len(line) > _LONGEST_LINE:
        line = _before(_PASTE_MARKS, line[:_LONGEST_LINE])
    return None if not line or _is_output(line.strip()) else line


def _before(marks: tuple[str, ...], line: str) -> str:
    """A paste may begin on the line that was typed. Empty if it has none of the marks."""
    shape = line.translate(_DIGITS_AS_ZERO)
    end = min((shape.find(mark) for mark in marks if mark in shape), default=0)
    return line[:end].rstrip(" [")


def _is_output(line: str) -> bool:
    start = line[:48]
    shape = start.translate(_DIGITS_AS_ZERO)
    words = start.replace("[", " ").replace("]", " ").split() or [""]
    first = words[0]
    return (
        line.startswith(_OUTPUT_OPENINGS)
        or (shape.lstrip("[(")[:1] == "0" and any(stamp in shape for stamp in _STAMPS))
        or (first[:1].isupper() and shape[3:].lstrip(" 0").startswith(":00:00 "))  # syslog
        or first.split(":")[0] in _LEVELS
        or (line[0] == "[" and not _LEVELS.isdisjoint(word.upper() for word in words[:3]))
        or first.endswith(("Error:", "Exception:", "Warning:"))
        or (first == "at" and any(place in line.translate(_DIGITS_AS_ZERO) for place in _PLACES))
        or (first.endswith(":") and any(place in shape[: len(first)] for place in _PLACES))
        or (sum(map(line.count, _CODE_SIGNS)) * 4 > len(line) and line[-1] in "{};,)")
    )
