"""A fact about a match, as an ast-grep rule."""

import re
from typing import Any

from rulewheel.syntax.node_sorts import of_sort

Rule = dict[str, Any]
# Without a look-ahead, which ast-grep's dialect lacks: `return`, and then not just `None`.
GIVES_A_VALUE = r"(?m)^\s*return +([^N\s#;]|N[^o]|No[^n]|None[^\n])"


def escaped(text: str) -> str:
    """For ast-grep's regex dialect. Either quote matches both."""
    return re.sub("[\"']", "[\"']", re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text))


def nth(position: int, language: str | None, reverse: bool = False) -> Rule:
    """A position among the siblings that are code."""
    order = {"reverse": True} if reverse else {}
    return {"nthChild": {"position": position, "ofRule": not_comment(language)} | order}


def not_comment(language: str | None) -> Rule:
    return {"not": of_sort("comment", language)}


def word_regex(word: str) -> str:
    edges = (r"\b" if re.match(r"\w", end) else "" for end in (word[0], word[-1]))
    return escaped(word).join(edges)


def clause_for(relation: str, terms: tuple[str, ...], language: str) -> Rule:
    is_code = {"pattern": "$_"} | not_comment(language)
    last = nth(1, language, reverse=True)
    match relation:
        case "inside":
            return {"inside": of_sort(terms[0], language) | {"stopBy": "end"}}
        case "parent":
            return {"inside": of_sort(terms[0], language)}
        case "in body of":
            return {"inside": {"kind": terms[0], "inside": of_sort(terms[1], language)}}
        case "first":
            return nth(1, language)
        case "last":
            return last
        case "after":
            return {"follows": {"kind": terms[0], "stopBy": is_code}}
        case "after ending":
            jump, block = {"kind": terms[0]}, of_sort("block", language)
            ending = block | {"has": jump | last}
            branches = [jump, ending, {"not": block, "has": ending | last}]
            return {"follows": {"any": branches, "stopBy": is_code}}
        case "function gives a value":
            function = of_sort("function", language)
            return {"inside": function | {"regex": GIVES_A_VALUE, "stopBy": function}}
        case "reassigned":
            return _reassigned()
        case "after keyword":
            return {"follows": {"regex": rf"^(\w+ )?{terms[0]}$"}}
        case "hole":
            return of_sort(terms[1], language)
        case "hole literal":
            return of_sort("literal", language)
        case "hole says":
            return {"regex": f"^{escaped(terms[1])}$"}
        case "hole calls":
            callee = {"regex": rf"(^|[.:]){escaped(terms[2])}$"} | nth(1, language)
            return {"kind": terms[1], "has": callee}
        case "one line":
            return {"not": {"regex": r"\n"}}
        case "opens":
            return {"regex": f"^{escaped(terms[0])}"}
        case "says" | "uses":
            return {"regex": word_regex(terms[0])}
        case "parent uses":
            return {"inside": {"regex": word_regex(terms[0])}}
        case "next says":
            return {"precedes": {"regex": word_regex(terms[0]), "stopBy": is_code}}
    clause = {"has": nth(2, language)} if relation == "several" else {}
    for kind in reversed(terms):
        clause = {"has": {"kind": kind} | clause}
    return clause


def _reassigned() -> Rule:
    declarator = {"kind": "variable_declarator"}
    assigning = [
        {"precedes": {"regex": r"^([-+*/%&|^?]*=|<<=|>>>?=|\+\+|--)$"}},
        {"follows": {"regex": r"^(\+\+|--)$"}},
    ]
    target = {"pattern": "$DECLARED", "any": assigning, "not": {"inside": declarator}}
    declared = declarator | {"has": {"field": "name", "pattern": "$DECLARED"}}
    return {"all": [{"has": declared}, {"inside": {"has": target | {"stopBy": "end"}}}]}
