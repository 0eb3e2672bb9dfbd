"""A scope is a list of .gitignore-style globs. An empty one means everywhere."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from rulewheel.checks.scope_match import covers
from rulewheel.errors import BadInputError
from rulewheel.limits import MAX_DOUBLE_STARS

if TYPE_CHECKING:
    from rulewheel.checks.scope_match import Glob


@lru_cache(maxsize=4096)
def compile_scope(scope: tuple[str, ...]) -> "list[Glob]":
    if not scope:
        return []
    from rulewheel.checks.written_scope import as_meant

    scope = as_meant(scope)
    if any(glob.split("/").count("**") > MAX_DOUBLE_STARS for glob in scope):
        raise BadInputError(f"a glob of the scope holds ** more than {MAX_DOUBLE_STARS} times")
    # A scope of exclusions alone means "everywhere but there".
    globs = ("*", *scope) if all(glob.startswith("!") for glob in scope) else scope
    try:
        return list(map(_compiled, globs))
    except (ValueError, re.error) as error:
        raise BadInputError(f"the scope is not a list of globs: {error}") from error


def in_scope(scope: tuple[str, ...], path: str, extension: str = "") -> bool:
    """`path` is relative to the repository, with forward slashes."""
    return covers(compile_scope(scope), path.removeprefix("./").removeprefix("/"), extension)


def _compiled(glob: str) -> "Glob":
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern  # slow to import

    from rulewheel.checks.glob_regex import without_backtracking

    regex, includes = GitIgnoreSpecPattern.pattern_to_regex(glob)
    pattern = re.compile(without_backtracking(str(regex or "(?!)"))).pattern
    is_plain = not re.search(r"[\[\\]", glob)
    literals = re.findall(r"[^*?/\s]+", glob.removeprefix("!")) if is_plain else ()
    return tuple(literals), pattern, bool(includes)
