"""What a node is, told from the names that tree-sitter grammars share."""

import re
from functools import cache

_STRING = r"(^|_)(string|heredoc|char|character|rune|regex)(_literal)?$|^text_block$"
_NUMBER = r"^(number|integer|float)$|(int|integer|float|point|number|real)_literal$"
_CONSTANT = r"^(true|false|none|null|nil|undefined)$|^(boolean|null)_literal$"
_BLOCK = (
    r"(^|_)(block|body|statements|statement_list|declaration_list)$"
    r"|^(module|program|source_file|translation_unit|compilation_unit|compound_statement)$"
)
_IMPORT = (
    r"^(future_)?import(_from)?_(statement|declaration|header)$"
    r"|^(namespace_)?use_declaration$|^using_directive$|^preproc_include$"
)


def is_comment(kind: str) -> bool:
    return kind.endswith("comment")


@cache
def is_string(kind: str) -> bool:
    return bool(re.search(_STRING, kind)) and kind != "concatenated_string"


@cache
def is_number(kind: str) -> bool:
    return bool(re.search(_NUMBER, kind))


@cache
def is_constant(kind: str) -> bool:
    return bool(re.search(_CONSTANT, kind))


@cache
def is_block(kind: str) -> bool:
    """Its children are statements or declarations."""
    return bool(re.search(_BLOCK, kind)) and not is_string(kind)


@cache
def is_import(kind: str) -> bool:
    return bool(re.search(_IMPORT, kind))
