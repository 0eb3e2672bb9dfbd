"""Mining a whole scratch repository in one call."""

from collections import Counter
from pathlib import Path

from rulewheel.domain.corrections import FileChange
from rulewheel_app.sources.history.commit_corrections import GitHistory, Mining
from rulewheel_app.sources.history.skips import Skip
from rulewheel_app.sources.rows import Row

WRONG = "def greet(name):\n    print(name)\n"
RIGHT = "def greet(name):\n    log.info(name)\n"
DEFAULT = Mining()
ALL_AUTHORS = Mining(all_authors=True)


def rows(path: Path, mining: Mining = DEFAULT) -> list[Row]:
    with GitHistory(path, mining) as history:
        return [row for commit in history.commits() for row in history.corrections(commit)]


def changes(path: Path, mining: Mining = DEFAULT) -> list[FileChange]:
    contents = [row.correction.content for row in rows(path, mining)]
    return [content for content in contents if isinstance(content, FileChange)]


def skipped(path: Path, mining: Mining = DEFAULT) -> Counter[Skip]:
    with GitHistory(path, mining) as history:
        for commit in history.commits():
            history.corrections(commit)
        return history.skipped
