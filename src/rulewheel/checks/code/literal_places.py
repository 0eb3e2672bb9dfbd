"""Where a literal that a rule names as code is no mistake."""

import re

from rulewheel.checks.hit import Hit
from rulewheel.syntax.source import Source, span

_PROSE = (".md", ".mdx", ".markdown", ".rst", ".adoc")


def is_excused(hit: Hit, source: Source, path: str, statement: str, scoped: bool) -> bool:
    """In prose, unless a scope asks for that, and within the definition of its replacement."""
    named, text = re.findall(r"`([^`]+)`", statement), source.text[hit.start : hit.end]
    if hit.node is not None or text not in named:
        return False
    if source.language is None:
        return not scoped and path.lower().endswith(_PROSE)
    others = (re.search(r"(\w+)(?:\(.*\))?$", name) for name in named if name != text)
    names = {found[1] for found in others if found and found[1] in source.text}
    return any(
        start <= hit.start < end
        for name in names
        for node in source.root.find_all(has={"field": "name", "regex": f"^{name}$"}, regex=name)
        if node.field("body") or node.kind() == "variable_declarator"
        for start, end in [span(node)]
    )
