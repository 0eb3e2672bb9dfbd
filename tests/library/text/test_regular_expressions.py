"""Before Python 3.11.5, a possessive group keeps part of the round that failed.

So `(?:ab?c)*+` matches "a", and redaction could miss a secret. A last branch that always fails
puts the position back, and costs no memory, as an atomic group would for each round.
"""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
ENDS_A_POSSESSIVE_GROUP = re.compile(r"(?<!\\)(?<!\|\(\?!\))\)(?:[*+?]|\{[\d,]+\})\+")
A_REFERENCE = re.compile(r"\(\?P=\w+\)")


def test_every_possessive_group_ends_with_a_branch_that_fails():
    files = (
        file for top in ("src", "streams", "projections") for file in (ROOT / top).rglob("*.py")
    )
    texts = {file: text for file in files if "+" in (text := file.read_text())}
    assert [
        f"{file.relative_to(ROOT)}:{node.lineno}: end the group with |(?!)"
        for file, text in texts.items()
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if ENDS_A_POSSESSIVE_GROUP.search(A_REFERENCE.sub("x", node.value))
    ] == []
