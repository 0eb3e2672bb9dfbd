"""Kinds of node that people take for one: what holds in a `for` holds in a `while`."""

from contextlib import suppress
from functools import cache
from typing import Any

from rulewheel.syntax.source import Source

_ALIKE = {
    "loop": """
        for_statement while_statement for_in_statement do_statement enhanced_for_statement
        foreach_statement for_range_loop for_expression while_expression loop_expression
    """,
    "string": """
        string concatenated_string string_literal interpreted_string_literal raw_string_literal
    """,
    "number": """
        number integer float int_literal integer_literal float_literal number_literal real_literal
        decimal_integer_literal decimal_floating_point_literal
    """,
    "boolean": "true false boolean boolean_literal",
}
_WIDER = {
    "unpacking": """
        pattern_list tuple_pattern list_pattern array_pattern object_pattern as_pattern_target
    """,
    "block": "block statement_block compound_statement",
    "comment": "comment line_comment block_comment multiline_comment",
    "literal": f"{_ALIKE['string']} {_ALIKE['number']} {_ALIKE['boolean']} none null nil",
    "function": """
        function_definition function_declaration function_expression function_item func_literal
        arrow_function generator_function generator_function_declaration method
        method_definition method_declaration constructor_declaration
    """,
}
_KINDS = {sort: kinds.split() for sort, kinds in (_ALIKE | _WIDER).items()}
_SORTS = {kind: sort for sort in _ALIKE for kind in _KINDS[sort]}


def sort_of(kind: str) -> str:
    return _SORTS.get(kind, kind)


def is_a(kind: str, sort: str) -> bool:
    return kind in _KINDS[sort]


def of_sort(sort: str, language: str | None) -> dict[str, Any]:
    """The ast-grep rule for a sort, or for a plain kind."""
    kinds = [{"kind": kind} for kind in _in_grammar(sort, language) or [sort]]
    return kinds[0] if len(kinds) == 1 else {"any": kinds}


@cache
def _in_grammar(sort: str, language: str | None) -> list[str]:
    kinds = []
    for kind in _KINDS.get(sort, ()):
        with suppress(RuntimeError):  # the grammar has no such kind
            Source("", language).root.find(kind=kind)
            kinds.append(kind)
    return kinds
