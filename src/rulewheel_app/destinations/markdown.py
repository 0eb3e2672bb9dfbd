"""A rule's words as Markdown that stays within its line, its cell and its block."""

import re
import unicodedata
from collections.abc import Iterable

from rulewheel_app.destinations.bundle import BundledRule
from rulewheel_app.terminal import SHORT_ID, inert

_CODE_SPAN = re.compile(r"((?<!`)(`+)(?!`).+?(?<!`)\2(?!`))")
_IMPORT = re.compile(r"(?<![\w/])@[\w~./-]*[\w/]")
_EXAMPLE_LINES = 8
_LONGEST_LINE = 200


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def inline(text: str) -> str:
    """Code spans are kept. Nothing else opens a tag, a block or an `@` import."""
    parts = _CODE_SPAN.split(one_line(text))
    del parts[2::3]  # each span's backticks, which the pattern captures too
    line = ""
    for index, part in enumerate(parts):
        piece = part if index % 2 else _prose(part)
        line += f" {piece}" if line.endswith("`") and piece.startswith("`") else piece
    line = re.sub(r"^(?=[#>]|~~~|[-+*] |[-*_= ]+$|\[[^\]]*\]:)", r"\\", line)
    return line.replace("<!--", "<!\\--").replace("-->", "--\\>")


def cell(text: str) -> str:
    return inline(text).replace("|", "\\|")


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return inline(f"{fence} {text} {fence}" if "`" in text else f"`{text}`")


def slug_of(text: str) -> str:
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.lower()))
    return "-".join(re.findall(r"[a-z0-9]+", unaccented)[:6])[:48].strip("-") or "rule"


def named(rule: BundledRule) -> str:
    return f"rule {inline(rule.id[:SHORT_ID])}"


def where(scope: Iterable[str]) -> str:
    included = ", ".join(code(glob) for glob in scope if glob[0] != "!")
    excluded = ", ".join(code(glob[1:]) for glob in scope if glob[0] == "!")
    return ", ".join(
        filter(None, (included and f"in {included}", excluded and f"not in {excluded}"))
    )


def bullet(rule: BundledRule) -> str:
    facts = "; ".join(filter(None, (where(rule.scope), named(rule))))
    return f"- {inline(rule.statement)} ({facts})"


def marker(rule: BundledRule) -> str:
    return f"<!-- rule {slug_of(rule.id)}: {slug_of(rule.statement)} -->"


def section(rule: BundledRule, level: int) -> str:
    """The rule in full, with its first example."""
    facts = (rule.modality, f"severity {rule.severity}", where(rule.scope))
    details = f"{', '.join(filter(None, facts))}. {inline(rule.rationale)}".strip()
    parts = [f"{marker(rule)}\n{'#' * level} {inline(rule.statement)}", details]
    for example in rule.examples[:1]:
        lines = "\n".join([*_signed("-", example.wrong), *_signed("+", example.right)])
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", lines))])
        parts.append(f"{fence}diff\n{lines}\n{fence}")
    return "\n\n".join(parts)


def _prose(text: str) -> str:
    escaped = re.sub(r"[`<]|\\(?!\w)|!(?=\[)", r"\\\g<0>", text)
    return _IMPORT.sub(r"`\g<0>`", escaped)


def _signed(sign: str, text: str) -> list[str]:
    lines = text.replace("<!-- rulewheel:", "<!\\-- rulewheel:").splitlines()[:_EXAMPLE_LINES]
    return [f"{sign} {inert(line[:_LONGEST_LINE])}".rstrip() for line in lines]
