"""A rule file's front matter. Not read as YAML, since Cursor writes `globs: *.sql`."""

import re

from rulewheel.checks.written_scope import as_meant
from rulewheel_app.agents import all_agents

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w#-].*\n(?:.*\n)*?)??)---[ \t]*$", re.M)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n(?:[ \t\]#-].*)?$)*)", re.M)
_EVERYWHERE = {"*", "**", "**/*"}


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Its fields as written, and the rest with every line at its number."""
    found = _FRONT_MATTER.match(text)
    if not found or (found[1].strip() and not _FIELD.search(found[1])):
        return {}, text
    fields = {name: value.strip() for name, value in _FIELD.findall(found[1])}
    return fields, "\n" * found[0].count("\n") + text[found.end() :]


def scope_in(fields: dict[str, str]) -> tuple[str, ...]:
    """Empty for everywhere."""
    for agent in all_agents():
        if _items(fields.get(agent.unscoped_field, "").lower()) == ["true"]:
            return ()
    written = (item for a in all_agents() for item in _items(fields.get(a.scope_field, "")))
    scope = as_meant(item for item in written if item not in ("null", "~"))
    is_everywhere = _EVERYWHERE & {*scope} and not any(glob[0] == "!" for glob in scope)
    return () if is_everywhere else scope


def _items(value: str) -> list[str]:
    value = re.sub(r"(?:^|\s)#.*|\A[>|]-?$", "", value, flags=re.M).strip()
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    lines = (re.sub(r"^\s*- |[\"']", "", line).strip(" \t,") for line in value.split("\n"))
    return list(filter(None, lines))
