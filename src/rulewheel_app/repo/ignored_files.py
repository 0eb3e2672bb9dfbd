"""Files that are meant to be committed, and that git would leave out."""

from collections.abc import Iterable
from pathlib import Path

from rulewheel_app.repo.git import ignored_among

_MOST_NAMED = 5


def ignored_warning(top: Path, paths: Iterable[str]) -> tuple[str, str] | None:
    """What is wrong, and its cure. A file that is tracked already is not ignored."""
    present = sorted({path for path in paths if (top / path).is_file()})
    # Git refuses a path that leads through a link.
    real = [(top / path).parent.resolve() / Path(path).name for path in present]
    inner = [file.relative_to(top).as_posix() for file in real if file.is_relative_to(top)]
    if not (ignored := sorted(ignored_among(top, inner).intersection(inner))):
        return None
    more = len(ignored) - _MOST_NAMED
    named = ", ".join(ignored[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
    return (
        f"Git ignores {named}, which will reach no teammate and no CI",
        "`git check-ignore -v FILE` names the pattern. Change that, or use `git add --force`.",
    )
