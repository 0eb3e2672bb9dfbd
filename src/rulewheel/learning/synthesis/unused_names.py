"""A check for names that are declared and never used. No pattern of one place can say that."""

from collections.abc import Sequence

from rulewheel.checks.code.condition_clauses import Rule
from rulewheel.checks.code.syntax_rule import SyntaxRule
from rulewheel.learning.splitting.bindings import Binding, unused_binding
from rulewheel.learning.splitting.tokens import SELVES
from rulewheel.learning.synthesis.cases import Site
from rulewheel.syntax.node_sorts import is_a, of_sort


def unused_names(sites: Sequence[Site]) -> list[Binding]:
    """What people dropped because nothing used it. Empty unless that is the lesson."""
    found = [binding for site in sites if (binding := unused_binding(site.delta))]
    return found if len(found) * 2 > len(sites) else []


def unused_rule(binding: Binding) -> SyntaxRule:
    """Flags the names that are declared in the same way, and that their scope never reads."""
    language, place = binding.name.source.language, _place(binding)
    assert language is not None
    unread = [place, {"follows": {"regex": r"^\.$"}}, {"precedes": {"regex": "^=$"}}]
    use = {"pattern": "$NAME", "not": {"any": unread}, "stopBy": "end"}
    if binding.is_import and binding.scope:
        scope: Rule = {"kind": binding.scope.kind}
    elif binding.has_own_scope:
        scope = {"kind": binding.declaration.kind}
    else:
        scope = of_sort("function", language)
    conditions = [
        {"pattern": "$NAME"},
        {"not": {"regex": f"^(_|({'|'.join(sorted(SELVES))})$)"}},
        place,
        {"inside": scope | {"stopBy": "end"}},
        {"not": {"inside": scope | {"has": use, "stopBy": "end"}}},
    ]
    return SyntaxRule(language, {"kind": binding.name.kind, "all": conditions})


def _place(binding: Binding) -> Rule:
    declaration = {"kind": binding.declaration.kind}
    if binding.is_import:
        goes_on = {"precedes": {"regex": r"^(\.|::|as|import)$"}}
        in_path = [goes_on, {"inside": goes_on | {"stopBy": declaration}}]
        in_path.append({"follows": {"regex": r"^\.$"}})
        return {"inside": declaration | {"stopBy": "end"}, "not": {"any": in_path}}
    place: Rule = {"inside": declaration | ({"field": binding.field} if binding.field else {})}
    if is_a(binding.declaration.kind, "loop"):  # one variable or several, it is the same lesson
        unpacking = of_sort("unpacking", binding.name.source.language)
        return {"any": [place, {"inside": unpacking | place}]}
    for kind in reversed(binding.path):
        place = {"inside": {"kind": kind} | place}
    return place
