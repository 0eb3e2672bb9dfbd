"""Limits on size and nesting. `docs/reference/input-files.md` explains each."""

# Half of Kafka's default, so that an event accepted in one deployment fits the other.
MAX_EVENT_BYTES = 512 * 1024
MAX_ROW_BYTES = 16 * 1024 * 1024
MAX_SPOKEN_CHARS = 20_000
MAX_DATA_DEPTH = 64
MAX_SYNTAX_DEPTH = 150
MAX_EDITS_PER_CORRECTION = 100
MAX_EDIT_CHARS = 20_000
MAX_PATH_CHARS = 4096  # no file is reached by a longer one, and resolving it takes quadratic time
MAX_CHECKED_FILE_BYTES = 4 * 1024 * 1024
MAX_NOTEBOOK_BYTES = 32 * 1024 * 1024
MAX_SNIPPET_CHARS = 1500
MAX_DOUBLE_STARS = 3
MAX_SCOPE_GLOBS = 1000
MAX_PATTERN_CHARS = 10_000
MAX_PATTERN_ITEMS = 200
MAX_EPISODES = 20
MAX_EPISODE_STEPS = 50


def largest_file(path: str, usual: int = MAX_CHECKED_FILE_BYTES) -> int:
    """In bytes. Most of a notebook is outputs, which cost little to pass over."""
    return MAX_NOTEBOOK_BYTES if path.lower().endswith(".ipynb") else usual
