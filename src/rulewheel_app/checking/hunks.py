"""A unified diff as excerpts to check."""

from rulewheel.errors import BadInputError
from rulewheel.text.unified_diff import parse_diff
from rulewheel_app.checking.excerpts import Excerpt


def excerpts_of(diff: str, path: str | None = None) -> list[Excerpt]:
    """Each hunk that adds a line, as it reads afterwards. `path` is for a diff that names none."""
    hunks, excerpts = parse_diff(diff, path), []
    is_diff = any(line.startswith(("+", "-", "diff ")) for line in diff.split("\n"))
    for hunk in hunks:
        lines = [line for line in hunk.lines if line[:1] in ("+", " ", "")]
        if not (added := {number for number, line in enumerate(lines, 1) if line[:1] == "+"}):
            continue
        if not hunk.path:  # no rule would apply, and that must not look like a pass
            raise BadInputError(
                "diff: it does not name its file; add a `+++ PATH` line or file_paths"
            )
        text = "".join(f"{line[1:]}\n" for line in lines)
        excerpts.append(Excerpt(hunk.path, text, max(1, hunk.new.start) if hunk.new else 1, added))
    if diff.strip() and not (is_diff or excerpts):
        raise BadInputError("diff: no line starts with + or -")
    return excerpts
