"""Long runs of comments, which Python's grammar is slow to read."""

import re

_LONGEST_RUN = 300
_COMMENT_LINES = r"(?m)^[ \t]*+#.*+(?:\n\s*+#.*+|(?!))++"


def with_long_runs_joined(text: str, language: str | None) -> str:
    """The middle of a long run of Python's comments becomes one. Every offset stays as it was.

    At each comment that grammar reads on to the end of the run, which takes quadratic time.
    """
    if language != "python" or text.count("#") <= _LONGEST_RUN:
        return text
    return re.sub(_COMMENT_LINES, _joined, text)


def _joined(run: re.Match[str]) -> str:
    first, *middle, last = run[0].split("\n")
    if len(middle) <= _LONGEST_RUN:
        return run[0]
    return "\n".join([first, " ".join(middle).replace("\r", " "), last])
