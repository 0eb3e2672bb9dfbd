"""A variant's fix. One is offered only if it makes the very edits that people made."""

import re
from collections.abc import Sequence
from dataclasses import replace

from rulewheel.checks.code.condition_clauses import Rule, escaped
from rulewheel.checks.code.syntax_rule import METAVARIABLE, SyntaxRule
from rulewheel.checks.fixes.add_imports import is_importing
from rulewheel.checks.fixes.make_fix import RUN_END, RUN_START
from rulewheel.checks.kinds.code import CodeCheck
from rulewheel.learning.splitting.bindings import binding_of, renamed_binding
from rulewheel.learning.splitting.dependent_changes import import_of
from rulewheel.learning.synthesis.backtest import reproduces
from rulewheel.learning.synthesis.cases import Site
from rulewheel.learning.synthesis.fix_template import FixWriter
from rulewheel.learning.synthesis.templates import Spelled, metavariable
from rulewheel.learning.synthesis.variant import Variant
from rulewheel.syntax.node_sorts import is_a
from rulewheel.syntax.tree import Node
from rulewheel.text.redaction.values import REDACTED

_RELATIVE = re.compile(r"""(^from |['"])\.""")


def with_fix(variant: Variant, lesson: Sequence[Site]) -> Variant:
    """`lesson` has the sites of every shape."""
    sites = variant.sites
    # A new name at its declaration alone would strand every use of the old one.
    if any(site.replacement is None or renamed_binding(site.delta) for site in sites):
        return variant
    # A site that fills every hole shows best where each one goes.
    order = sorted(range(len(sites)), key=lambda i: sum(not h.runs[i] for h in variant.holes))
    for index in order[:3]:
        fix = FixWriter(variant.holes, index).written(sites[index].replacement or ())
        if REDACTED in fix or (fix and _discards_a_value(fix, variant)):
            break
        if _brings_its_own_string(fix, sites[index], lesson):
            continue
        imports = _imports_for(fix, variant)
        rules = tuple(_fixing(rule, fix, imports, variant) for rule in variant.rules)
        results = [reproduces(CodeCheck(rules), site.case) for site in sites]
        if False not in results and results.count(True) * 2 > len(results):
            return replace(variant, rules=_for_seen_receivers(rules, variant))
    return variant


def _discards_a_value(fix: str, variant: Variant) -> bool:
    """The same code cannot be right in the place of every string, or of every number."""
    used = METAVARIABLE.findall(fix)
    values = (hole for hole in variant.holes if hole.kind and hole.string is None)
    return any(is_a(str(hole.kind), "literal") and hole.name not in used for hole in values)


def _brings_its_own_string(fix: str, site: Site, lesson: Sequence[Site]) -> bool:
    """What only one person wrote, in one place, is not right everywhere."""
    others = {node.key for one in lesson if one is not site for node in one.delta.added}
    strings = (node for node in site.delta.added if node.is_string and node.key not in others)
    return any(node.text in fix and re.search(r"\w\w|/", node.text) for node in strings)


def _for_seen_receivers(rules: tuple[SyntaxRule, ...], variant: Variant) -> tuple[SyntaxRule, ...]:
    """A fix learned on `express.createServer()` may flag `http.createServer()`, and no more."""
    seen = {
        hole.name: "|".join(sorted({escaped(run[0].text) for run in hole.runs}))
        for hole in variant.holes
        if hole.usual_name and all(run[0].is_receiver for run in hole.runs)
    }
    if not seen:
        return rules
    narrow = (
        replace(
            rule,
            constraints=rule.constraints
            | {
                name: rule.constraints.get(name, {}) | {"regex": f"^(?:{names})$"}
                for name, names in seen.items()
                if f"${name}" in str(rule.rule)
            },
        )
        for rule in rules
    )
    return (*narrow, *variant.rules)


def _fixing(rule: SyntaxRule, fix: str, imports: tuple[str, ...], variant: Variant) -> SyntaxRule:
    if "pattern" not in rule.rule and rule is not variant.rules[0]:
        return rule
    for hole in variant.holes:
        if hole.many and metavariable(hole) not in str(rule.rule):
            fix = fix.replace(f", {metavariable(hole)}", "")
    marked = rule.rule
    for relation, name in (("follows", RUN_START), ("precedes", RUN_END)):
        marked = _far_end_named(marked, relation, name) if relation in marked else marked
    return replace(rule, rule=marked, fix=fix, imports=imports)


def _far_end_named(rule: Rule, relation: str, name: str) -> Rule:
    if relation in rule:
        return rule | {relation: _far_end_named(rule[relation], relation, name)}
    return rule | {"all": [*rule.get("all", ()), {"pattern": f"${name}"}]}


def _imports_for(fix: str, variant: Variant) -> tuple[str, ...]:
    """Those that people added. Else those that their files all had, for the fix's new names."""
    sites = variant.sites
    if added := next((site.case.edit.imports for site in sites if site.case.edit.imports), ()):
        return added
    names = set(re.findall(r"(?<![.\w])\w+", METAVARIABLE.sub("", fix)))
    names -= {piece.text for piece in variant.pieces if isinstance(piece, Spelled)}
    agreed = set.intersection(*(_present(site, names) for site in sites))
    return tuple(sorted(text for text in agreed if not _RELATIVE.search(text)))


def _present(site: Site, names: set[str]) -> set[str]:
    top = Node.root_of(site.case.before).children
    return {
        import_of(leaf)
        for statement in top
        if names and is_importing(statement.raw)
        for leaf in statement.leaves()
        if leaf.text in names and binding_of(leaf)
    }
