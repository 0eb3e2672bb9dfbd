"""Telling a file's header in a diff from a changed SQL comment or increment."""


def is_file_header(line: str, following: str, hunk_is_short: bool) -> bool:
    """A hunk that is short of its count may only be miscounted, so then the names decide."""
    if not (line.startswith("--- ") and following.startswith("+++ ")):
        return False
    is_path = line[4:].startswith(("a/", '"a/', "/dev/null")) or "\t" in line
    return not hunk_is_short or is_path or line[4:] == following[4:]
