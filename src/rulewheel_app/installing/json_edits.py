"""Edits of a JSON text that keep its comments and layout. `remove` undoes `append` exactly."""

import json
import re

from rulewheel.text.jsonc import JsonNode, comments


def append(text: str, parent: JsonNode, value: object, key: str | None = None) -> str:
    """The space within an empty parent is lost: `emptied` puts it back."""
    inside = text[parent.start + 1 : parent.end - 1]
    name = "" if key is None else f"{json.dumps(key)}: "
    step, outer = _step(text), _indent_at(text, parent.start)
    last = parent.children[-1] if parent.children else None
    own_line = last and "\n" in text[parent.start : last.lead]
    line = "\n" + (_indent_at(text, last.lead) if last and own_line else outer + step)
    spread = line + name + json.dumps(value, indent=step).replace("\n", line)
    if not inside.strip():
        return f"{text[: parent.start + 1]}{spread}\n{outer}{text[parent.end - 1 :]}"
    item = spread if "\n" in inside else f" {name}{json.dumps(value)}"
    at = _end_of_content(text, parent.end - 1)
    if last is None:
        return text[:at] + item + text[at:]
    if last.comma is not None:
        return f"{text[:at]}{item},{text[at:]}"
    return f"{text[: last.end]},{text[last.end : at]}{item}{text[at:]}"


def remove(text: str, parent: JsonNode, child: JsonNode) -> str:
    others = [other for other in parent.children if other.start != child.start]
    comma = others[-1].comma if child.comma is None and others else child.comma
    if comma is not None and comma >= child.end:
        text = text[:comma] + text[comma + 1 :]
    start = _end_of_content(text, child.lead)
    after_comment = any(c.end() == start and c[0].startswith("//") for c in comments(text))
    if after_comment and not re.match(r"[ \t]*\r?\n", text[child.end :]):
        start = child.lead  # or the comment would swallow the rest of the line
    text = text[:start] + text[child.end :]
    return text[:comma] + text[comma + 1 :] if comma is not None and comma < start else text


def space_within(text: str, node: JsonNode) -> str | None:
    """None unless it is an object or a list that holds nothing else, not even a comment."""
    inside = text[node.start + 1 : node.end - 1]
    return inside if isinstance(node.value, dict | list) and not inside.strip() else None


def emptied(text: str, node: JsonNode, space: str) -> str:
    return text[: node.start + 1] + space + text[node.end - 1 :]


def _end_of_content(text: str, before: int) -> int:
    """Space at the end of a comment's line belongs to the comment."""
    ends = [comment.end() for comment in comments(text[:before])]
    return max([len(text[:before].rstrip()), *ends])


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _step(text: str) -> str:
    found = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return found[1] if found else "  "
