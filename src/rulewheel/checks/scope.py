"""A scope is a list of .gitignore-style globs. An empty one means everywhere."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from rulewheel.checks.glob_regex import without_backtracking
from rulewheel.checks.written_scope import as_meant
from rulewheel.errors import BadInputError
from rulewheel.limits import MAX_DOUBLE_STARS

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@lru_cache(maxsize=4096)
def compile_scope(scope: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # slow to import, and many rules have no scope
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    def compiled(glob: str | bytes) -> GitIgnoreSpecPattern:
        pattern = GitIgnoreSpecPattern(str(glob))
        if pattern.regex:
            pattern.regex = re.compile(without_backtracking(pattern.regex.pattern))
        return pattern

    scope = as_meant(scope)
    if any(glob.split("/").count("**") > MAX_DOUBLE_STARS for glob in scope):
        raise BadInputError(f"a glob of the scope holds ** more than {MAX_DOUBLE_STARS} times")

    # A scope of exclusions alone means "everywhere but there".
    globs = ("*", *scope) if all(glob.startswith("!") for glob in scope) else scope
    try:
        return GitIgnoreSpec.from_lines(globs, compiled, backend="simple")
    except (ValueError, re.error) as error:
        raise BadInputError(f"the scope is not a list of globs: {error}") from error


def in_scope(scope: tuple[str, ...], path: str) -> bool:
    """`path` is relative to the repository, with forward slashes."""
    return not scope or compile_scope(scope).match_file(path)
