"""The scripts and styles of a web page or a component."""

import re
from collections.abc import Iterator

from rulewheel.syntax.embedded_code import Part

# Every tag is read, since an attribute's value may look like one.
_OPENING = re.compile(
    r"""<!--|<([a-z][\w:.-]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>=]++|=|(?!)){0,200}+)>""", re.I
)
_RAW = ("script", "style", "textarea")
_ATTRIBUTE = re.compile(r"""(?<![\w:-])(lang|type)\s*=\s*["']?([\w/+-]*)""", re.I)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---", re.S | re.M)
_TAG = re.compile(r"(?im)</script\s*>|^[ \t]*<[/!a-z]")
_LINE_END = re.compile(r"[ \t]*\r?\n|")
_SCRIPTS = {
    **dict.fromkeys(("js", "jsx", "javascript", "ecmascript", "module", "babel"), "javascript"),
    **dict.fromkeys(("ts", "typescript"), "typescript"),
    "tsx": "tsx",
}
_Block = tuple[str, int, int]


def markup_parts(text: str, suffix: str, is_excerpt: bool) -> list[Part]:
    rest, done = Part(None), 0
    rest.open_block(0)
    parts: dict[str, Part] = {}
    for number, (language, start, end) in enumerate(_blocks(text, suffix, is_excerpt), 1):
        rest.add(text[done:start], done, start)
        is_first, done = language not in parts, end
        part = parts.setdefault(language, Part(language))
        part.takes_imports = suffix in (".vue", ".svelte") or (suffix == ".astro" and is_first)
        part.open_block(number)
        part.add(text[start:end], start, end)
    rest.add(text[done:], done, len(text))
    return [*parts.values(), rest]


def _blocks(text: str, suffix: str, is_excerpt: bool) -> Iterator[_Block]:
    at, usual = 0, "typescript" if suffix == ".astro" else "javascript"
    if suffix == ".astro" and (front := _FRONT_MATTER.match(text)):
        yield usual, *front.span(1)
        at = front.end()
    elif is_excerpt and (not (tag := _TAG.search(text)) or "</script" in tag[0].lower()):
        yield "typescript", 0, (at := tag.start() if tag else len(text))
    unclosed = set()
    while opening := _OPENING.search(text, at):
        name = (opening[1] or "").lower()
        at = opening.end()
        if name in unclosed or (name and (name not in _RAW or opening[2].endswith("/"))):
            continue
        closing = re.compile(f"</{name}" if name else "-->", re.I).search(text, at)
        if not closing and name not in ("script", "style"):  # so it was text, or closed itself
            unclosed.add(name)
            continue
        at = closing.start() if closing else len(text)
        if language := _language(name, opening[2] or "", usual):
            line_end = _LINE_END.match(text, opening.end())
            yield language, line_end.end() if line_end else opening.end(), at


def _language(tag: str, attributes: str, usual: str) -> str | None:
    """None for data, a template, or a language that has no grammar."""
    said = {name.lower(): value.lower() for name, value in _ATTRIBUTE.findall(attributes)}
    named = (said.get("lang") or said.get("type", "")).rpartition("/")[2]
    if tag == "script":
        return _SCRIPTS.get(named) if named else usual
    return "css" if tag == "style" and named in ("", "css") else None
