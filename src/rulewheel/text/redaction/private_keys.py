"""The bodies of PEM and PGP blocks."""

import re
from collections.abc import Iterator

from rulewheel.text.redaction.values import Span

_KEY_BEGINS = re.compile(r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----")
# Lines may be quoted, escaped, concatenated, commented out or part of a diff.
_KEY_GAP = r"""(?:\\{1,4}[nr]|b(?=["'])|[\s"'`\\,.#>*+-]|//(?= )|(?!)){0,200}+"""
_KEY_LINE = re.compile(
    _KEY_GAP + r"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}+|REDACTED\b"
    rf"|(?P<body>[A-Za-z0-9+/=]{{16,}}+|[A-Za-z0-9+/=]++(?={_KEY_GAP}(?:=\S{{4}}{_KEY_GAP})?END )))"
)
_FULL_OR_PADDED = r".{40,}|(?:[^=]{4})*(?:[^=]{2}==|[^=]{3}=)"


def private_keys(text: str) -> Iterator[Span]:
    position = 0
    while begins := _KEY_BEGINS.search(text, position):
        position = begins.end()
        while not text[position : position + 12].lstrip().startswith("-----END"):
            line = _KEY_LINE.match(text, position)
            if not line:
                break
            if line["body"]:
                yield line.span("body")
            position = line.end()


def ends_of_keys(text: str) -> Iterator[Span]:
    """A diff's context, or the lines around a finding, may start in the middle of a key."""
    if "-----END " not in text:
        return
    floor = 0
    for ends in re.finditer(r"-----END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----", text):
        runs = re.finditer(r"\\[nr]|([A-Za-z0-9/=][A-Za-z0-9+/=]*+)", text[floor : ends.start()])
        spans = [(floor + run.start(), floor + run.end()) for run in runs if run[1]]
        body: list[Span] = []
        for start, end in reversed(spans):
            gap = text[end : body[-1][0] if body else ends.start()]
            # Only the last line, and PGP's checksum after it, are short.
            if not re.fullmatch(_KEY_GAP, gap) or (end - start < 40 and len(body) >= 2):
                break
            body.append((start, end))
        while body and not re.fullmatch(_FULL_OR_PADDED, text[slice(*body[-1])]):
            body.pop()
        yield from reversed(body)
        floor = ends.end()
