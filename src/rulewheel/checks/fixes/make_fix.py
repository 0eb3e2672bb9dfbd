"""Applying fixes. One that might lose or regroup code is left for a person."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ast_grep_py import SgNode

from rulewheel.checks.code.syntax_rule import METAVARIABLE, SyntaxRule, pattern_of
from rulewheel.checks.fixes.add_imports import with_imports
from rulewheel.checks.fixes.javascript_traps import breaks_a_declaration, opens_a_block
from rulewheel.checks.fixes.reparse import is_broken, is_whole, surroundings
from rulewheel.checks.hit import Fix
from rulewheel.syntax.kinds import is_block, is_comment, is_string
from rulewheel.syntax.source import Source, span

# A rule that captures these neighbours of its match has a fix for the whole run of statements.
RUN_START, RUN_END = "RUN_START", "RUN_END"


def literal_fix(start: int, end: int, text: str, source: Source) -> Fix | None:
    fix = Fix(start, end, text)
    return fix if _parses(fix, source) else None


def apply_fixes(source: Source, fixes: Sequence[Fix]) -> tuple[Source, int]:
    """Return the fixed source and the number applied. Of overlapping fixes, the first wins."""
    pieces, done = [], 0
    imports: list[str] = []
    for fix in sorted(fixes, key=lambda f: (f.start, -f.end)):
        if fix.start >= done:
            pieces.append(source.text[done : fix.start] + fix.text)
            done = fix.end
            imports += fix.imports
    fixed = Source("".join(pieces) + source.text[done:], source.language)
    if is_broken(fixed, source):
        return source, 0
    return with_imports(fixed, imports), len(pieces)


def syntax_fix(rule: SyntaxRule, node: SgNode, source: Source) -> Fix | None:
    """The rule's fix for this match, if it is safe here."""
    run, template = _run_of(node), rule.fix
    start, end = span(run[0])[0], span(run[-1])[1]
    if not template:
        return _removal(node, source) if len(run) == 1 else None
    closed = run[-1].text().endswith(";")
    if template.endswith(";") != closed:  # follow the file's habit
        template = template[:-1] if template.endswith(";") else template
        template += ";" if closed and not template.endswith("}") else ""
    text, wholes = _fill(template, node, source)
    if breaks_a_declaration(node, text) or opens_a_block(node, text, wholes):
        return None
    fix = Fix(start, end, text, rule.imports)
    around, offset = surroundings(node, source) if len(run) == 1 else (source, 0)
    fixed = around.edited(start - offset, end - offset, text)
    if is_broken(fixed, around) or _loses_code(rule, node, text):
        return None
    # `not $X` with `a or b` parses, but no longer means what the rule asked for.
    at = start - offset
    if not all(is_whole(fixed, at + left, at + right) for left, right in wholes):
        return None
    whole = is_whole(fixed, at, at + len(text.removesuffix(";")))
    if "\n" not in template:
        return fix if whole else None
    # Several lines cannot follow `if x:` on its line, nor several statements an unbraced `if`.
    inline = source.position(start)[1] > len(source.margin(start)) + 1
    if source.language == "python":
        return None if inline else fix
    return fix if whole or _in_block(run[0]) else None


def _in_block(node: SgNode) -> SgNode | None:
    """The statement that the node is all of, if that stands in a block."""
    while (parent := node.parent()) and not is_block(parent.kind()):
        if parent.text().removesuffix(";").rstrip() != node.text().removesuffix(";"):
            return None
        node = parent
    return node


def _run_of(node: SgNode) -> list[SgNode]:
    first, last = (node.get_match(name) or node for name in (RUN_START, RUN_END))
    run = [first]
    while span(run[-1])[1] < span(last)[1] and (following := run[-1].next()):
        run.append(following)
    return run


def _removal(node: SgNode, source: Source) -> Fix | None:
    """Only from a block: without its body, an unbraced `if` would take the next statement."""
    if (statement := _in_block(node)) is None:
        return None
    start, end = span(statement)
    line_start = start - len(source.margin(start))
    rest = re.compile(r"[ \t]*(\r?\n|\Z)").match(source.text, end)
    alone = rest is not None and source.position(line_start)[1] == 1
    fix = Fix(line_start, rest.end(), "") if rest and alone else Fix(start, end, "")
    beside = (statement.prev(), statement.next())
    in_company = any(n and n.is_named() and not is_comment(n.kind()) for n in beside)
    in_company = in_company or (alone and _has_several_statements(statement.parent()))
    return fix if in_company or _parses(fix, source) else None


@lru_cache(maxsize=16)
def _has_several_statements(block: SgNode | None) -> bool:
    return bool(block and sum(not is_comment(n.kind()) for n in block.named_children()) > 1)


def _parses(fix: Fix, source: Source) -> bool:
    return not is_broken(source.edited(fix.start, fix.end, fix.text), source)


def _captured(node: SgNode, name: str) -> list[SgNode]:
    single = node.get_match(name)
    nodes = [single] if single else node.get_multiple_matches(name)
    return nodes[:-1] if nodes and nodes[-1].text() == "," else nodes


def _fill(template: str, node: SgNode, source: Source) -> tuple[str, list[tuple[int, int]]]:
    """Put the captures in. Also return where the single ones landed."""
    for name in METAVARIABLE.findall(template):
        if not _captured(node, name):  # an empty list takes its comma with it
            template = re.sub(rf"\$\$\${name}\b(, *)?", "\0", template)
            template = re.sub(r"(, *)\0(?= *[)\]}])|\0", "", template)
    margin = source.margin(span(node)[0])
    newline = "\r\n" if source.line(1).endswith("\r") else "\n"
    text, wholes = "", []
    for index, piece in enumerate(METAVARIABLE.split(template)):
        if index % 2 == 0:
            text += piece.replace("\n", newline + margin)
        elif nodes := _captured(node, piece):
            last_line = (margin + text).rpartition("\n")[2]
            moved = _moved(nodes, source, last_line[: -len(last_line.lstrip()) or None])
            if node.get_match(piece):
                wholes.append((len(text), len(text) + len(moved)))
            text += moved
        else:
            text += f"${piece}"
    return text, wholes


def _moved(nodes: list[SgNode], source: Source, margin: str) -> str:
    """The nodes' text, indented for its new line. Lines inside strings stay as they are."""
    start, end = span(nodes[0])[0], span(nodes[-1])[1]
    strings = [span(n) for node in nodes for n in _descend(node) if is_string(n.kind())]

    def indent(found: re.Match[str]) -> str:
        offset = start + found.start()
        return found[0] if any(a < offset < b for a, b in strings) else "\n" + margin

    return re.sub(rf"\n{source.margin(start)}(?!\r?\n)", indent, source.text[start:end])


def _descend(node: SgNode) -> Iterator[SgNode]:
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        if not is_comment(current.kind()):
            waiting += current.children()


def _loses_code(rule: SyntaxRule, node: SgNode, replacement: str) -> bool:
    """A pattern also matches a node that goes on after it, with an `else` or a comment."""
    inner = (n for statement in _run_of(node) for n in _descend(statement))
    if any(is_comment(n.kind()) and n.text().strip() not in replacement for n in inner):
        return True
    pattern = pattern_of(rule.rule)
    if pattern is None or "$_" in pattern or re.search(r"\$\$\$(?![A-Z])", pattern):
        return False
    spelled = METAVARIABLE.sub(
        lambda found: " ".join(n.text() for n in _captured(node, found[1])), pattern
    )
    present = Counter(re.findall(r"\w+", node.text()))
    return bool(present - Counter(re.findall(r"\w+", spelled)))
