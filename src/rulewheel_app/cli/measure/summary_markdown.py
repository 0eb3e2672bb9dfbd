"""The summary, for a pull request or a chat."""

import re

from rulewheel_app.services.reports.summary.lines import Line, Summary
from rulewheel_app.terminal import inert

_CODE = r"(?<!`)(?P<fence>`+)(?!`)(?P<code>.+?)(?<!`)(?P=fence)(?!`)"
_WORD = re.compile(rf"(?:{_CODE}|\S)+")
_LETTERS = r"[A-Za-z0-9\u00a1-\U0010ffff]+"
_HARMLESS = re.compile(
    rf"""(?P<open>[("']*)(?:{_CODE}|{_LETTERS}(?:[-'/]{_LETTERS})*)(?P<close>[.,;:!?)"']*)"""
)


def summary_as_markdown(summary: Summary) -> str:
    title = f"## Rulewheel report on {_as_text(summary.project)}, {summary.at:%Y-%m-%d}"
    blocks = [title, summary.headline]
    for section in summary.sections:
        blocks += [f"### {section.title}", "\n".join(map(_item, section.lines))]
    return "\n\n".join(blocks)


def _item(line: Line) -> str:
    parts = [f"{_as_code(rule.short_id)} {_as_text(rule.statement)}" for rule in line.rules]
    parts += [line.text, *([_as_code(line.command)] if line.command else [])]
    return "- " + "  \n  ".join(parts)


def _as_text(text: str) -> str:
    """A word that could be markup becomes code. A backslash would stop no mention and no link."""

    def shown(word: re.Match[str]) -> str:
        found = _HARMLESS.fullmatch(word[0])
        if found and found["code"]:
            return found["open"] + _as_code(found["code"].strip() or " ") + found["close"]
        return word[0] if found else _as_code(word[0])

    return _WORD.sub(shown, inert(text))


def _as_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " * ("`" in text)
    return f"{fence}{space}{inert(text)}{space}{fence}"
